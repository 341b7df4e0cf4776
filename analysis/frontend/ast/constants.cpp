#include "analysis/frontend/ast/constants.h"

#include <clang/AST/DeclCXX.h>

namespace cudals {

using namespace clang;

namespace {

/// It also ends the search in `const int n = n + 1`.
constexpr unsigned mostVariablesInChain = 8;

bool folds(const Expr& expression, const ASTContext& context, unsigned depth);

bool folds(const VarDecl* variable, unsigned depth) {
  return variable != nullptr && depth < mostVariablesInChain && !isa<ParmVarDecl>(variable) &&
         variable->getType().isConstQualified() && variable->getType()->isArithmeticType() && variable->hasInit() &&
         folds(*variable->getInit(), variable->getASTContext(), depth + 1);
}

bool folds(const Expr& expression, const ASTContext& context, unsigned depth) {
  if (expression.isValueDependent() || expression.isTypeDependent()) return false;
  const auto* member = dyn_cast<MemberExpr>(&expression);
  const auto* name = dyn_cast<DeclRefExpr>(&expression);
  if (member != nullptr || name != nullptr) {
    const ValueDecl* named = member != nullptr ? member->getMemberDecl() : name->getDecl();
    const auto* function = dyn_cast<FunctionDecl>(named);
    if (function != nullptr) return function->isConstexpr() && !function->isCXXInstanceMember();
    return isa<EnumConstantDecl>(named) || folds(dyn_cast<VarDecl>(named), depth);
  }
  return isFoldable(expression, context) ||
         (!expression.children().empty() && llvm::all_of(expression.children(), [&](const Stmt* child) {
           return isa_and_nonnull<Expr>(child) && folds(*cast<Expr>(child), context, depth);
         }));
}

}  // namespace

std::optional<std::int64_t> integerValueOf(const Expr& expression, const ASTContext& context) {
  Expr::EvalResult result;
  if (expression.isValueDependent() || !expression.EvaluateAsInt(result, context)) return std::nullopt;
  return result.Val.getInt().tryExtValue();
}

bool isFoldable(const Expr& expression, const ASTContext& context) {
  return !expression.isValueDependent() && !expression.isTypeDependent() && expression.isEvaluatable(context);
}

bool isFoldableByNvcc(const Expr& expression, const ASTContext& context) {
  return isFoldable(expression, context) || folds(expression, context, 0);
}

bool isFoldableByNvcc(const VarDecl* variable) { return folds(variable, 0); }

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

}  // namespace cudals
