#include "analysis/frontend/errors/lax_constants.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/DiagnosticSema.h>

#include "analysis/frontend/ast/constants.h"
#include "analysis/frontend/ast/written_tokens.h"
#include "analysis/frontend/errors/diagnostic_arguments.h"

namespace cudals {

using namespace clang;

namespace {

/// GCC's idiom makes Clang take any value that it can work out for a constant.
void addFolding(SourceRange range, Repair& repair) {
  llvm::append_range(repair,
                     forAnyType(wrapped(range, "(__builtin_constant_p(0) ? (", ") : ::__cudals_repair::any())")));
}

/// A list is no expression, so its elements are folded one by one.
void addFolding(const Expr& initializer, Repair& repair) {
  const Expr* inner = initializer.IgnoreImplicit();
  if (inner->getSourceRange().isInvalid() ||
      isa<CXXDefaultArgExpr, CXXDefaultInitExpr, IntegerLiteral, FloatingLiteral, StringLiteral>(inner))
    return;
  if (const auto* list = dyn_cast<InitListExpr>(inner)) {
    for (const Expr* element : list->inits()) addFolding(*element, repair);
  } else if (const auto* construction = dyn_cast<CXXConstructExpr>(inner)) {
    for (const Expr* argument : construction->arguments()) addFolding(*argument, repair);
  } else {
    addFolding(inner->getSourceRange(), repair);
  }
}

const VarDecl* variableOf(const Evidence& evidence) {
  return dyn_cast_or_null<VarDecl>(subjectOf(evidence.diagnostic));
}

/// Where the note points at `object.name` or `object->name`, for a member that needs no object.
Judgement namedThroughClass(const Evidence& evidence, QualType object) {
  const ASTContext& context = evidence.context();
  const WrittenToken start = tokenAt(evidence.diagnostic.getLocation(), context);
  const WrittenToken access = tokenAfter(start, context);
  const WrittenToken name = tokenAfter(access, context);
  const CXXRecordDecl* record = object.isNull() ? nullptr : object->getPointeeCXXRecordDecl();
  if (!access.is(tok::period, tok::arrow) || !name.is(tok::raw_identifier) || record == nullptr ||
      llvm::any_of(record->lookup(&context.Idents.get(name.text)), std::mem_fn(&NamedDecl::isCXXInstanceMember)))
    return std::nullopt;
  return forAnyType({{start.location, "::__cudals_repair::class_of<decltype("}, {access.location, ")>::", "", true}});
}

}  // namespace

Judgement foldedAnyway(const Evidence& evidence) {
  Repair repair;
  const auto* variable = dyn_cast_or_null<VarDecl>(evidence.subject);
  if (variable != nullptr && variable->hasInit()) {
    addFolding(*variable->getInit(), repair);
  } else {
    addFolding(evidence.range(0), repair);
  }
  return repair;
}

Judgement foldedVariable(const Evidence& evidence) {
  return isFoldableByNvcc(variableOf(evidence)) ? foldedAnyway(evidence) : std::nullopt;
}

Judgement foldedLibraryCall(const Evidence& evidence) {
  const auto* callee = dyn_cast_or_null<FunctionDecl>(subjectOf(evidence.diagnostic));
  if (callee == nullptr || !callee->isExternC() ||
      !llvm::is_contained({"abs", "labs", "llabs", "strlen"}, callee->getName()))
    return std::nullopt;
  Repair repair;
  WrittenToken token = tokenAt(evidence.diagnostic.getLocation(), evidence.context());
  for (; token.is(tok::coloncolon) || token.text == "std"; token = tokenAfter(token, evidence.context()))
    repair.push_back({token.location, "", "", true});
  repair.push_back({token.location, "__builtin_" + callee->getNameAsString(), "", true});
  return repair;
}

Judgement staticMemberOfThis(const Evidence& evidence) {
  return namedThroughClass(evidence, evidence.sema.getCurrentThisType());
}

Judgement staticMemberOfVariable(const Evidence& evidence) {
  const VarDecl* variable = variableOf(evidence);
  return variable != nullptr ? namedThroughClass(evidence, variable->getType()) : std::nullopt;
}

Judgement memberOfTemporaryAsBound(const Evidence& evidence) {
  return evidence.errorId == diag::err_attribute_argument_n_type
             ? Judgement(forAnyType(prefixed(evidence.errorPlace, "+")))
             : std::nullopt;
}

Judgement withoutCapture(const Evidence& evidence) {
  const VarDecl* variable = variableOf(evidence);
  if (variable == nullptr || isa<ParmVarDecl>(variable)) return std::nullopt;
  const bool awaitsInstantiation =
      variable->getType().isConstQualified() && variable->hasInit() && variable->getInit()->isValueDependent();
  return excusedIf(variable->isConstexpr() || awaitsInstantiation || isFoldableByNvcc(variable));
}

Judgement objectWithoutCapture(const Evidence& evidence) {
  const VarDecl* variable = variableOf(evidence);
  return variable != nullptr && variable->isConstexpr() && variable->getType()->isRecordType()
             ? withoutCapture(evidence)
             : std::nullopt;
}

}  // namespace cudals
