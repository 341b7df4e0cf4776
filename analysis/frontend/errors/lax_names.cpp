#include "analysis/frontend/errors/lax_names.h"

#include <clang/Sema/ScopeInfo.h>
#include <llvm/ADT/StringSet.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/written_tokens.h"
#include "analysis/frontend/errors/diagnostic_arguments.h"

namespace cudals {

using namespace clang;

namespace {

WrittenToken tokenOf(const Evidence& evidence) { return tokenAt(evidence.errorPlace, evidence.context()); }

Repair keywordAt(SourceLocation token, const char* keyword) { return forAnyType(prefixed(token, keyword)); }

bool hasThis(const Evidence& evidence) {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(evidence.sema.getCurFunctionDecl());
  return method != nullptr && !method->isStatic();
}

/// The nearest of `keywords` before the error's place, within its declaration or statement.
WrittenToken keywordBefore(const Evidence& evidence, std::initializer_list<StringRef> keywords) {
  WrittenToken token = tokenBefore(tokenOf(evidence), evidence.context());
  for (; !llvm::is_contained(keywords, token.text); token = tokenBefore(token, evidence.context())) {
    if (token.is(tok::eof, tok::semi, tok::l_brace, tok::r_brace, tok::equal)) return {};
  }
  return token;
}

}  // namespace

Judgement missingTemplateKeyword(const Evidence& evidence) {
  if (!evidence.sema.inTemplateInstantiation()) return std::nullopt;
  // The error lies at the start of the name's qualifier.
  const std::string name = DeclarationName::getFromOpaqueInteger(evidence.diagnostic.getRawArg(0)).getAsString();
  WrittenToken token = tokenOf(evidence);
  while (!token.is(tok::eof, tok::semi) && (token.text != name || !tokenAfter(token, evidence.context()).is(tok::less)))
    token = tokenAfter(token, evidence.context());
  return token.text == name ? keywordAt(token.location, "template") : Repair();
}

Judgement readAsComparisons(const Evidence& evidence) {
  const WrittenToken name = tokenAt(evidence.range(0).getEnd(), evidence.context());
  if (evidence.sema.CodeSynthesisContexts.empty() || !tokenAfter(name, evidence.context()).is(tok::less))
    return std::nullopt;
  if (tokenBefore(name, evidence.context()).is(tok::coloncolon, tok::period, tok::arrow))
    return keywordAt(name.location, "template");
  return hasThis(evidence) ? keywordAt(name.location, "this->template") : Repair();
}

Judgement followsTypename(const Evidence& evidence) {
  return excusedIf(tokenBefore(tokenOf(evidence), evidence.context()).is(tok::coloncolon) &&
                   !keywordBefore(evidence, {"typename"}).is(tok::eof));
}

Judgement needlessTemplateKeyword(const Evidence& evidence) {
  const WrittenToken name = tokenOf(evidence);
  if (!evidence.sema.inTemplateInstantiation() || tokenAfter(name, evidence.context()).is(tok::less))
    return std::nullopt;
  const WrittenToken keyword = tokenBefore(name, evidence.context());
  return keyword.text == "template" ? forAnyType(replaced(keyword.location, "")) : Repair();
}

Judgement castReadAsCall(const Evidence& evidence) {
  return evidence.sema.inTemplateInstantiation() ? Judgement(keywordAt(evidence.errorPlace, "typename")) : std::nullopt;
}

Judgement namesOwnClass(const Evidence& evidence) {
  if (!evidence.sema.CurContext->isFileContext()) return std::nullopt;
  llvm::StringSet<> templates;
  for (WrittenToken token = tokenOf(evidence);
       !token.is(tok::eof, tok::l_paren, tok::equal, tok::semi, tok::l_brace);) {
    const StringRef name = std::exchange(token, tokenAfter(token, evidence.context())).text;
    if (token.is(tok::less) && !name.empty() && !templates.insert(name).second) return Repair();
  }
  return std::nullopt;
}

Judgement classKeyOnAlias(const Evidence& evidence) {
  if (!evidence.sema.inTemplateInstantiation()) return std::nullopt;
  return forAnyType(replaced(keywordBefore(evidence, {"class", "struct", "union", "enum"}).location, "typename"));
}

Judgement memberOfDependentBase(const Evidence& evidence) {
  if (!hasThis(evidence)) return Repair();
  const bool hasArguments = tokenAfter(tokenOf(evidence), evidence.context()).is(tok::less);
  return keywordAt(evidence.errorPlace, hasArguments ? "this->template" : "this->");
}

Judgement namesOperator(const Evidence& evidence) {
  return excusedIf(DeclarationName::getFromOpaqueInteger(evidence.diagnostic.getRawArg(0)).getNameKind() ==
                   DeclarationName::CXXOperatorName);
}

Judgement memberOfOwnTemplate(const Evidence& evidence) {
  const Diagnostic& diagnostic = evidence.diagnostic;
  return excusedIf(diagnostic.getArgKind(1) == DiagnosticsEngine::ak_declcontext &&
                   argumentOf<DeclContext>(diagnostic, 1)->isDependentContext());
}

Judgement inInnerBlock(const Evidence& evidence) {
  return excusedIf(evidence.sema.getCurFunctionDecl() != nullptr && !evidence.sema.getCurScope()->isFunctionScope());
}

Judgement inTemplate(const Evidence& evidence) { return excusedIf(evidence.sema.CurContext->isDependentContext()); }

Judgement inInitializerOfTemplate(const Evidence& evidence) {
  const VarDecl* variable = variableBeingInitialized(evidence.sema);
  return excusedIf(
      evidence.sema.getCurFunctionDecl(/*AllowLambda=*/true) == nullptr &&
      (evidence.sema.CurContext->isDependentContext() || (variable != nullptr && variable->isTemplated())));
}

Judgement inSystemHeader(const Evidence& evidence) {
  return excusedIf(evidence.sema.getSourceManager().isInSystemHeader(evidence.errorPlace));
}

Judgement inInstantiatedDeviceLambda(const Evidence& evidence) {
  const auto isDeviceLambda = [](const sema::FunctionScopeInfo* scope) {
    const auto* lambda = dyn_cast<sema::LambdaScopeInfo>(scope);
    return lambda != nullptr && lambda->CallOperator != nullptr &&
           executionSpace(*lambda->CallOperator, /*devicePass=*/false).space == Space::Device;
  };
  return excusedIf(evidence.sema.inTemplateInstantiation() &&
                   llvm::any_of(evidence.sema.FunctionScopes, isDeviceLambda));
}

Judgement autoParameter(const Evidence& evidence) {
  const LangOptions& language = evidence.sema.getLangOpts();
  return excusedIf(evidence.diagnostic.getRawArg(1) == 0 && language.CPlusPlus14 && !language.CPlusPlus20);
}

Judgement namesClass(const Evidence& evidence) {
  return excusedIf(isa_and_nonnull<CXXRecordDecl, ClassTemplateDecl>(evidence.subject));
}

Judgement namesMain(const Evidence& evidence) {
  return tokenOf(evidence).text == "main" ? Judgement(keywordAt(evidence.errorPlace, "int")) : std::nullopt;
}

Judgement narrowingIsAllowed(const Evidence& evidence) {
  const BuildSettings& settings = evidence.job.settings;
  return excusedIf(settings.warnings.allOff || llvm::is_contained(settings.languageFlags, "-Wno-narrowing"));
}

Judgement bracedListAssigned(const Evidence& evidence) {
  const SmallVector<QualType, 2> types = typeArgumentsOf(evidence.diagnostic);
  if (types.size() != 2 || !types[1]->isVoidType()) return std::nullopt;
  return Repair{{evidence.range(0).getBegin(), "::__cudals_repair::assign("},
                {evidence.errorPlace, ",", "", true},
                {evidence.range(1).getEnd(), "", ")"}};
}

Judgement defaultNamesMember(const Evidence& evidence) {
  // In `int count(int n = n)`, nvcc takes the second `n` for a member of a class around the function.
  const DeclarationName name = &evidence.context().Idents.get(tokenOf(evidence).text);
  for (const DeclContext* scope = evidence.sema.CurContext; scope != nullptr; scope = scope->getParent()) {
    const auto* record = dyn_cast<CXXRecordDecl>(scope);
    if (record != nullptr && record->getIdentifier() != nullptr && !record->lookup(name).empty())
      return prefixed(evidence.errorPlace, record->getNameAsString() + "::");
  }
  return Repair();
}

}  // namespace cudals
