#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/statements.h"
#include "analysis/frontend/collect/collector.h"
#include "analysis/frontend/errors/repair.h"

namespace cudals {

using namespace clang;

namespace {

bool doesNothing(const Stmt* statement) {
  return isa<NullStmt, CompoundStmt, ReturnStmt>(statement) && llvm::all_of(statement->children(), doesNothing);
}

/// In the sense of the CUDA programming guide: it does nothing, so that leaving it out changes nothing.
bool isEmptyConstructor(const CXXConstructorDecl& constructor) {
  if (constructor.isTrivial()) return true;
  return constructor.getNumParams() == 0 && hasEmptyBody(constructor) &&
         llvm::all_of(constructor.inits(), [](const CXXCtorInitializer* initializer) {
           const auto* inner = dyn_cast<CXXConstructExpr>(initializer->getInit());
           return inner != nullptr && isEmptyConstructor(*inner->getConstructor());
         });
}

/// The helpers have no bodies, so Clang cannot tell whether the initialiser is a constant.
bool callsRepairHelper(const Expr& initializer) {
  bool found = false;
  eachStatement(&initializer, [&](const Stmt& each) {
    found |= isa<DeclRefExpr>(each) && isRepairHelper(*cast<DeclRefExpr>(each).getDecl());
  });
  return found;
}

Initialization initializationOf(const VarDecl& variable) {
  const CXXRecordDecl* record = variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const CXXDestructorDecl* destructor =
      record != nullptr && record->hasDefinition() ? record->getDestructor() : nullptr;
  if (destructor != nullptr && !destructor->isTrivial() && !destructor->isConstexpr() && !hasEmptyBody(*destructor)) {
    return Initialization::Dynamic;
  }
  const VarDecl* owner = nullptr;
  const Expr* initializer = variable.getAnyInitializer(owner);
  if (initializer == nullptr) {
    const VarDecl* pattern = variable.getTemplateInstantiationPattern();
    return pattern != nullptr && pattern->getAnyInitializer() != nullptr ? Initialization::Constant
                                                                         : Initialization::None;
  }
  if (initializer->isInstantiationDependent() || initializer->containsErrors() || owner->isConstexpr() ||
      callsRepairHelper(*initializer)) {
    return Initialization::Constant;
  }
  const auto* construction = dyn_cast<CXXConstructExpr>(initializer->IgnoreImplicit());
  if (construction != nullptr && construction->getNumArgs() == 0 &&
      isEmptyConstructor(*construction->getConstructor())) {
    return Initialization::None;
  }
  ASTContext& context = variable.getASTContext();
  const bool isConstant = (owner->hasGlobalStorage() && owner->hasConstantInitialization()) ||
                          initializer->isConstantInitializer(context, variable.getType()->isReferenceType()) ||
                          owner->evaluateValue() != nullptr;
  return isConstant ? Initialization::Constant : Initialization::Dynamic;
}

Storage storageOf(const VarDecl& variable) {
  if (variable.isStaticDataMember()) return Storage::StaticMember;
  if (variable.isLocalExternDecl()) return Storage::ExternLocal;
  if (variable.isStaticLocal()) return Storage::StaticLocal;
  return variable.hasLocalStorage() ? Storage::Automatic : Storage::Namespace;
}

}  // namespace

bool hasEmptyBody(const FunctionDecl& function) {
  const auto* body = dyn_cast_or_null<CompoundStmt>(function.getBody());
  // A body that is yet to be instantiated is judged by its pattern.
  if (const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
      pattern != nullptr && pattern != &function) {
    if (pattern->isLateTemplateParsed()) return true;
    body = dyn_cast_or_null<CompoundStmt>(pattern->getBody());
  }
  return function.isDefaulted() || (body != nullptr && doesNothing(body));
}

Variable describeVariable(const VarDecl& variable, bool devicePass) {
  const VarDecl* definition = variable.isLocalExternDecl() ? nullptr : variable.getDefinition();
  const VarDecl& shown = definition != nullptr ? *definition : variable;
  const ASTContext& context = variable.getASTContext();
  const QualType type = shown.getType();
  const QualType element = context.getBaseElementType(type);
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(shown.getInit());
  const FunctionDecl* around = enclosingFunction(variable);
  const auto memories = llvm::count_if(std::array{"shared", "constant", "managed"},
                                       [&](StringRef name) { return findAnnotation(shown, name) != nullptr; });

  Variable facts;
  facts.spot = spotOf(shown.getLocation());
  facts.memory = memorySpace(variable);
  facts.storage = storageOf(variable);
  facts.inUserCode = isInUserCode(shown);
  facts.isPattern = shown.isTemplated();
  facts.initialization =
      shown.isInvalidDecl() || type->isDependentType() ? Initialization::None : initializationOf(shown);
  facts.hasWrittenInitializer =
      shown.hasInit() && (shown.getInitStyle() != VarDecl::CallInit || construction == nullptr ||
                          construction->getParenOrBraceRange().isValid());
  facts.hasConflictingMemory = memories > 1;
  facts.isDefined = definition != nullptr;
  facts.isConst = element.isConstQualified() && !element.isVolatileQualified();
  facts.isConstexpr = shown.isConstexpr();
  facts.isReference = type->isReferenceType();
  facts.isScalar = type->isScalarType();
  facts.isEmptyClass = record != nullptr && record->hasDefinition() && record->isEmpty();
  facts.isThreadLocal = shown.getTLSKind() != VarDecl::TLS_None;
  facts.isStructuredBinding = isa<DecompositionDecl>(shown);
  facts.isInline = shown.isInlineSpecified();
  facts.isExternallyVisible = shown.isExternallyVisible();
  facts.isInDeviceFunction = around != nullptr && !variable.isLocalExternDecl() &&
                             (runsOnDevice(executionSpace(*around, devicePass).space) || around->isConstexpr());
  if (facts.memory != Memory::Host && !type->isDependentType() && !type->isIncompleteType() &&
      type->isConstantSizeType() && !shown.isInvalidDecl()) {
    facts.bytes = context.getTypeSizeInChars(type).getQuantity();
  }
  return facts;
}

}  // namespace cudals
