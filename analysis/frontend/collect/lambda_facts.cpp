// What nvcc restricts in extended lambdas.
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/hidden_types.h"
#include "analysis/frontend/collect/collector.h"

namespace cudals {

using namespace clang;

namespace {

using enum ConstructKind;

class LambdaCheck {
 public:
  LambdaCheck(const LambdaExpr& lambda, Spot specifier, std::vector<Construct>& constructs)
      : lambda_(lambda), specifier_(specifier), constructs_(constructs) {}

  void checkSurroundings() {
    const FunctionDecl* around = enclosingFunction(*lambda_.getLambdaClass());
    for (; around != nullptr && isLambdaCallOperator(around); around = enclosingFunction(*around)) {
      const CXXRecordDecl& closure = *cast<CXXMethodDecl>(around)->getParent();
      add(closure.isGenericLambda(), LambdaInGenericLambda);
      add(isExtendedLambda(closure), LambdaInExtendedLambda);
    }
    add(around == nullptr, LambdaOutsideFunction);
    if (around == nullptr) return;
    const std::string name = around->getNameAsString();
    add(isa<CXXConstructorDecl, CXXDestructorDecl>(around), LambdaInConstructor, name);
    add(enclosingFunction(*around) != nullptr, LambdaInLocalClass, name);
    add(isa<CXXMethodDecl>(around) && isRestricted(around->getAccess()), LambdaInPrivateMember, name);
    add(around->getDeclaredReturnType()->getContainedDeducedType() != nullptr, LambdaInDeducedFunction, name);
    if (const TemplateArgumentList* arguments = around->getTemplateSpecializationArgs()) {
      addHidden(findHiddenType(arguments->asArray()), LambdaInTemplateOfHiddenType);
    }
    for (const auto* record = dyn_cast<CXXRecordDecl>(around->getParent()); record != nullptr;
         record = dyn_cast<CXXRecordDecl>(record->getParent())) {
      add(record->getParent()->isRecord() && isRestricted(record->getAccess()), LambdaInPrivateClass,
          record->getNameAsString());
      if (const auto* specialization = dyn_cast<ClassTemplateSpecializationDecl>(record)) {
        addHidden(findHiddenType(specialization->getTemplateArgs().asArray()), LambdaInTemplateOfHiddenType);
      }
    }
  }

  void checkForm() {
    const CXXMethodDecl& call = *lambda_.getCallOperator();
    const bool isHostDevice = findAnnotation(call, "host") != nullptr;
    add(isHostDevice && lambda_.isGenericLambda(), LambdaIsGeneric);
    if (isHostDevice) {
      for (const ParmVarDecl* parameter : call.parameters())
        addHidden(findHiddenType(parameter->getType()), LambdaTakesHiddenType);
      addHidden(findHiddenType(call.getReturnType()), LambdaTakesHiddenType);
    }
    if (lambda_.getCaptureDefault() == LCD_ByRef) {
      constructs_.push_back({LambdaCapturesByReference, spotOf(lambda_.getCaptureDefaultLoc())});
    }
    for (const LambdaCapture& capture : lambda_.captures()) {
      add(capture.getCaptureKind() == LCK_This && capture.isImplicit(), LambdaCapturesThis);
      if (!capture.capturesVariable()) continue;
      const ValueDecl& variable = *capture.getCapturedVar();
      const std::string name = variable.getNameAsString();
      if (capture.isExplicit()) captured_.insert(&variable);
      if (capture.isExplicit() && (capture.getCaptureKind() == LCK_ByRef)) {
        constructs_.push_back({LambdaCapturesByReference, spotOf(capture.getLocation()), name});
      }
      add(variable.isParameterPack(), LambdaCapturesPack, name);
      add(isHostDevice && variable.isInitCapture(), LambdaHasInitCapture, name);
      add(variable.isInitCapture() && isInitializerList(variable.getType()->getAsCXXRecordDecl()),
          LambdaCapturesInitializerList, name);
      addHidden(findHiddenType(variable.getType()), LambdaCapturesHiddenType);
    }
    if (lambda_.getCaptureDefault() != LCD_None) checkFirstUses(lambda_.getBody(), /*inIfConstexpr=*/false);
  }

 private:
  void checkFirstUses(const Stmt* statement, bool inIfConstexpr) {
    if (statement == nullptr || isa<UnaryExprOrTypeTraitExpr>(statement)) return;
    if (const auto* reference = dyn_cast<DeclRefExpr>(statement)) {
      const auto* variable = dyn_cast<VarDecl>(reference->getDecl());
      if (variable == nullptr || !variable->hasLocalStorage() || reference->isNonOdrUse() != NOUR_None ||
          lambda_.getCallOperator()->Encloses(variable->getDeclContext()) || !captured_.insert(variable).second) {
        return;
      }
      // In a template, a constant may turn out to need no capture.
      if (variable->getType().isConstQualified() && !isa<ParmVarDecl>(variable) && variable->isTemplated()) return;
      add(variable->isParameterPack(), LambdaCapturesPack, variable->getNameAsString());
      if (inIfConstexpr)
        constructs_.push_back({LambdaCapturesInIfConstexpr, spotOf(reference->getLocation()),
                               variable->getNameAsString(), spotOf(lambda_.getBody()->getBeginLoc())});
      return;
    }
    const auto* branch = dyn_cast<IfStmt>(statement);
    for (const Stmt* child : statement->children()) {
      const bool isBranch =
          branch != nullptr && branch->isConstexpr() && (child == branch->getThen() || child == branch->getElse());
      checkFirstUses(child, inIfConstexpr || isBranch);
    }
  }

  void add(bool applies, ConstructKind kind, std::string name = {}) {
    if (applies) constructs_.push_back({kind, specifier_, std::move(name)});
  }

  void addHidden(std::optional<HiddenType> hidden, ConstructKind kind) {
    if (!hidden || hidden->why == HiddenType::Why::Unnamed) return;
    add(true, kind,
        hidden->why == HiddenType::Why::HostLambda ? "a host lambda" : "'" + hidden->type->getNameAsString() + "'");
  }

  const LambdaExpr& lambda_;
  Spot specifier_;
  std::vector<Construct>& constructs_;
  llvm::SmallPtrSet<const ValueDecl*, 8> captured_;
};

}  // namespace

void collectLambda(const LambdaExpr& lambda, std::vector<Construct>& constructs) {
  const AnnotateAttr* specifier = findAnnotation(*lambda.getCallOperator(), "device");
  if (specifier == nullptr) specifier = findAnnotation(*lambda.getCallOperator(), "host");
  if (specifier == nullptr) return;
  const Spot spot = spotOf(specifier->getLocation());
  constructs.push_back({AnnotatedLambda, spot});
  if (!isExtendedLambda(*lambda.getLambdaClass())) return;
  LambdaCheck check(lambda, spot, constructs);
  check.checkSurroundings();
  check.checkForm();
}

}  // namespace cudals
