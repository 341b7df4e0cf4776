#include "analysis/frontend/query/subject.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/query/name_walker.h"

namespace cudals {

using namespace clang;

namespace {

class SubjectFinder final : public NameWalker {
 public:
  SubjectFinder(ASTContext& context, SourceLocation token)
      : NameWalker(context, token), sources_(context.getSourceManager()), token_(token) {}

  [[nodiscard]] const Name& match() const { return match_; }

 protected:
  bool visit(const Name& name) override {
    if (sources_.getSpellingLoc(name.location) != token_) return true;
    // In `Point(1)`, the type may be found before its constructor.
    if (match_.named == nullptr || isa<CXXConstructorDecl>(name.named)) match_ = name;
    return isa<TypeDecl>(match_.named);
  }

 private:
  const SourceManager& sources_;
  SourceLocation token_;
  Name match_;
};

/// A use names the latest declaration that Clang has seen, which in an edited body may be one further down. So a use
/// always shows the definition, or else the first declaration.
const NamedDecl* shownDeclaration(const NamedDecl* named) {
  if (named->isLocalExternDecl()) return named;
  if (const auto* function = dyn_cast<FunctionDecl>(named)) {
    if (function->getDefinition() != nullptr) return function->getDefinition();
    const SmallVector<const FunctionDecl*> written = writtenDeclarations(*function);
    return function->isTemplateInstantiation() || written.empty() ? named : written.front();
  }
  if (const auto* tag = dyn_cast<TagDecl>(named))
    return tag->getDefinition() != nullptr ? tag->getDefinition() : tag->getFirstDecl();
  const auto* variable = dyn_cast<VarDecl>(named);
  if (variable == nullptr) return named;
  return variable->getDefinition() != nullptr ? variable->getDefinition() : variable->getFirstDecl();
}

void print(const NamedDecl& declaration, Subject& subject) {
  PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  policy.TerseOutput = policy.PolishForDeclaration = true;
  policy.SuppressInitializers = !isa<FunctionDecl>(declaration);
  llvm::raw_string_ostream out(subject.declaration);
  if (const TemplateDecl* pattern = declaration.getDescribedTemplate()) {
    pattern->getTemplateParameters()->print(out, declaration.getASTContext(), policy);
  }
  subject.specifierOffset = subject.declaration.size();
  std::string rest;
  llvm::raw_string_ostream restOut(rest);
  declaration.print(restOut, policy);
  // An instantiation is printed as if it were an explicit specialisation.
  StringRef text = rest;
  text.consume_front("template<> ");
  // `__shared__` implies it.
  if (findAnnotation(declaration, "shared") != nullptr) text.consume_front("static ");
  text.consume_back(" {}");
  text.consume_back(" {\n}");
  out << text;
}

std::optional<Subject> findSubject(SourceLocation token, Compilation& compilation, Collector& collector) {
  SubjectFinder walker(compilation.context(), token);
  for (const Decl* declaration : collector.topLevelDeclarations()) {
    if (!walker.TraverseDecl(declaration)) break;
  }
  const NameWalker::Name& match = walker.match();
  const NamedDecl* declaration = match.named;
  const auto* within = dyn_cast_or_null<FunctionDecl>(match.within);
  if (declaration == nullptr) return std::nullopt;
  if (match.role >= Role::Reference) declaration = shownDeclaration(declaration);

  Subject subject{.name = declaration->getNameAsString(), .isUse = match.role >= Role::Reference && match.isEvaluated};
  print(*declaration, subject);
  if (within != nullptr) subject.within = collector.idOf(*within);
  if (const auto* value = dyn_cast<ValueDecl>(declaration); isa<VarDecl, FieldDecl>(declaration)) {
    const QualType type = value->getType();
    if (type->isPointerType()) subject.pointer = spotOf(match.location);
    subject.addressSpace =
        Qualifiers::getAddrSpaceAsString((type->isPointerType() ? type->getPointeeType() : type).getAddressSpace());
  }
  if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
    subject.function = collector.idOf(*function);
  } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
    subject.isLocal = !variable->hasGlobalStorage() && memorySpace(*variable) == Memory::Host;
    if (!subject.isLocal) subject.variable = collector.idOf(*variable);
    if (const CXXRecordDecl* closure = variable->getType().getNonReferenceType()->getAsCXXRecordDecl();
        closure != nullptr && closure->isLambda()) {
      subject.function = collector.idOf(*closure->getLambdaCallOperator());
    }
  } else {
    subject.isMember = isa<FieldDecl>(declaration);
    subject.isLocal = isa<BindingDecl>(declaration) && within != nullptr;
  }
  return subject;
}

}  // namespace

const MacroInfo* macroAt(SourceLocation token, StringRef name, Preprocessor& preprocessor) {
  const IdentifierInfo* identifier = preprocessor.getIdentifierInfo(name);
  // In its own definition, a macro counts from just behind the name's start.
  return identifier->hadMacroDefinition() && token.isFileID()
             ? preprocessor.getMacroDefinitionAtLoc(identifier, token.getLocWithOffset(1)).getMacroInfo()
             : nullptr;
}

std::optional<Subject> subjectAt(const std::string& file, std::uint32_t offset, Compilation& compilation,
                                 Collector& collector, const TreePlaces& places) {
  const SourceLocation token = places.tokenAt(file, offset);
  const std::optional<Range> range = places.rangeOf(token, token);
  if (!range) return std::nullopt;
  const StringRef text = places.textIn(*range);
  if (std::optional<Subject> subject = findSubject(token, compilation, collector)) {
    subject->range = *range;
    return subject;
  }
  if (const MacroInfo* macro = macroAt(token, text, compilation.preprocessor())) {
    const std::optional<Range> definition =
        places.isInUserCode(spotOf(macro->getDefinitionLoc()))
            ? places.rangeOf(macro->getDefinitionLoc(), macro->getDefinitionEndLoc())
            : std::nullopt;
    return Subject{*range, text.str(), "#define " + (definition ? places.textIn(*definition) : text).str()};
  }
  const StringRef around = places.textOf(file).substr(std::max(offset, 2U) - 2, 5);
  const bool isLaunch =
      (text.starts_with("<") && around.contains("<<<")) ||
      (text.starts_with(">") && around.contains(">>>") && lineAt(places.textOf(file), offset).contains("<<<"));
  return isLaunch ? std::optional(Subject{*range, "<<<", "<<<grid, block, sharedBytes, stream>>>"}) : std::nullopt;
}

}  // namespace cudals
