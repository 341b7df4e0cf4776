#include "analysis/frontend/body_survey.h"

#include <clang/AST/ExprCXX.h>

#include "analysis/frontend/annotations.h"

namespace cudals {

using namespace clang;

namespace {

const Expr* conditionOf(const Stmt& statement) {
  if (const auto* branch = dyn_cast<IfStmt>(&statement)) return branch->getCond();
  if (const auto* choice = dyn_cast<SwitchStmt>(&statement)) return choice->getCond();
  if (const auto* choice = dyn_cast<ConditionalOperator>(&statement)) return choice->getCond();
  const auto* binary = dyn_cast<BinaryOperator>(&statement);
  return binary != nullptr && binary->isLogicalOp() ? binary->getLHS() : nullptr;
}

bool testsStatus(const Expr* condition) {
  bool found = false;
  eachStatement(condition, [&](const Stmt& each) { found |= isa<Expr>(each) && isStatus(cast<Expr>(each).getType()); });
  return found;
}

/// With `throughInitializers`, also the variables that those were computed from.
void addVariables(const Stmt* statement, llvm::DenseSet<const Decl*>& variables, bool throughInitializers) {
  eachStatement(statement, [&](const Stmt& each) {
    const auto* name = dyn_cast<DeclRefExpr>(&each);
    const auto* variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (variable != nullptr && variables.insert(variable).second && throughInitializers)
      addVariables(variable->getInit(), variables, true);
  });
}

}  // namespace

bool isStatus(QualType type) {
  const EnumDecl* enumeration = type.isNull() ? nullptr : type->getAsEnumDecl();
  if (enumeration == nullptr) return false;
  const TypedefNameDecl* alias = enumeration->getTypedefNameForAnonDecl();
  const StringRef name = alias != nullptr ? alias->getName() : enumeration->getName();
  return name.starts_with("cudaError") ||
         (name.starts_with("cu") && (name.contains("Status") || name.contains("Result")));
}

bool isDim3(QualType type) { return type->isRecordType() && type->getAsRecordDecl()->getName() == "dim3"; }

std::optional<std::int64_t> calculate(BinaryOperatorKind operation, std::int64_t left, std::int64_t right) {
  if (((operation == BO_Div || operation == BO_Rem) && right == 0) ||
      (BinaryOperator::isShiftOp(operation) && right > 31))
    return std::nullopt;
  const auto bits = static_cast<std::uint64_t>(left);
  switch (operation) {
    case BO_Add:
      return left + right;
    case BO_Sub:
      return left - right;
    case BO_Mul:
      return left * right;
    case BO_Div:
      return left / right;
    case BO_Rem:
      return left % right;
    case BO_Shl:
      return bits << static_cast<unsigned>(right);
    case BO_Shr:
      return bits >> static_cast<unsigned>(right);
    case BO_And:
      return bits & static_cast<unsigned>(right);
    case BO_LT:
      return left < right;
    case BO_LE:
      return left <= right;
    case BO_GT:
      return left > right;
    case BO_GE:
      return left >= right;
    case BO_EQ:
      return left == right;
    case BO_NE:
      return left != right;
    default:
      return std::nullopt;
  }
}

void eachStatement(const Stmt* statement, llvm::function_ref<void(const Stmt&)> visit) {
  if (statement == nullptr) return;
  visit(*statement);
  for (const Stmt* child : statement->children()) eachStatement(child, visit);
}

BodySurvey::BodySurvey(const Stmt& body) { walk(&body, /*isUnderBranch=*/false); }

void BodySurvey::markHarmless(const Expr& object) {
  const Expr* inner = object.IgnoreParens();
  const auto* member = dyn_cast<MemberExpr>(inner);
  const auto* unary = dyn_cast<UnaryOperator>(inner);
  if (member != nullptr && !member->isArrow()) {
    markHarmless(*member->getBase()->IgnoreImpCasts());
  } else if (unary != nullptr && unary->getOpcode() == UO_AddrOf) {
    markHarmless(*unary->getSubExpr());
  } else {
    harmless_.insert(inner);
  }
}

void BodySurvey::noteHarmlessUses(const Stmt& statement) {
  if (const auto* conversion = dyn_cast<ImplicitCastExpr>(&statement)) {
    const QualType object = conversion->isGLValue() ? conversion->getType() : conversion->getType()->getPointeeType();
    if (conversion->getCastKind() == CK_LValueToRValue || (!object.isNull() && object.isConstQualified()))
      markHarmless(*conversion->getSubExpr());
  } else if (const auto* binary = dyn_cast<BinaryOperator>(&statement)) {
    if (binary->isAssignmentOp()) markHarmless(*binary->getLHS());
  } else if (const auto* unary = dyn_cast<UnaryOperator>(&statement)) {
    if (unary->isIncrementDecrementOp()) markHarmless(*unary->getSubExpr());
  } else if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(&statement)) {
    if (!size->isArgumentType()) markHarmless(*size->getArgumentExpr());
  } else if (const auto* call = dyn_cast<CallExpr>(&statement)) {
    // These do not keep the addresses that they get.
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee == nullptr ||
        !(callee->isTrivial() || (!isInUserCode(*callee) && (callee->isExternC() || isStatus(call->getType())))))
      return;
    for (const Expr* argument : call->arguments()) markHarmless(*argument->IgnoreParenCasts());
  }
}

void BodySurvey::walk(const Stmt* statement, bool isUnderBranch) {
  if (statement == nullptr) return;
  if (isUnderBranch || mayHaveLeft_) conditional_.insert(statement);
  noteHarmlessUses(*statement);
  if (const auto* name = dyn_cast<DeclRefExpr>(statement); name != nullptr && !harmless_.contains(name))
    exposed_.insert(name->getDecl());
  if (const auto* launch = dyn_cast<CUDAKernelCallExpr>(statement))
    addVariables(launch->getConfig(), sizes_, /*throughInitializers=*/true);
  if (const auto* binary = dyn_cast<BinaryOperator>(statement); binary != nullptr && binary->isAssignmentOp()) {
    const auto* member = dyn_cast<MemberExpr>(binary->getLHS());
    if (member != nullptr && isDim3(member->getBase()->getType()))
      addVariables(binary->getRHS(), sizes_, /*throughInitializers=*/true);
  }
  const Expr* condition = conditionOf(*statement);
  addVariables(condition, tested_, /*throughInitializers=*/false);
  const bool branches = condition != nullptr && !testsStatus(condition);
  for (const Stmt* child : statement->children()) walk(child, isUnderBranch || (branches && child != condition));
  mayHaveLeft_ |= isUnderBranch && isa<ReturnStmt, GotoStmt>(statement);
}

}  // namespace cudals
