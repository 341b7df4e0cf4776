#include "analysis/frontend/ast/dead_code.h"

#include "analysis/frontend/ast/statements.h"

namespace cudals {

using namespace clang;

std::optional<bool> truthOf(const Expr* condition, const ASTContext& context) {
  bool value = false;
  if (condition == nullptr || condition->isValueDependent() || condition->isTypeDependent() ||
      !condition->EvaluateAsBooleanCondition(value, context)) {
    return std::nullopt;
  }
  return value;
}

bool dropsOperand(const Expr& condition, const ASTContext& context) {
  const auto* binary = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
  return binary == nullptr || !binary->isLogicalOp() || condition.isCXX11ConstantExpr(context);
}

bool alwaysLeaves(const Stmt* statement, const ASTContext& context) {
  if (const auto* block = dyn_cast_or_null<CompoundStmt>(statement)) return alwaysLeaves(block->body_back(), context);
  const auto* branch = dyn_cast_or_null<IfStmt>(statement);
  if (branch == nullptr) return isa_and_nonnull<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(statement);
  const bool thenLeaves = alwaysLeaves(branch->getThen(), context);
  if (thenLeaves == alwaysLeaves(branch->getElse(), context)) return thenLeaves;
  return truthOf(branch->getCond(), context) == thenLeaves;
}

bool hasRuledOutPart(const Stmt& statement, const ASTContext& context) {
  if (const auto* choice = dyn_cast<SwitchStmt>(&statement)) return truthOf(choice->getCond(), context).has_value();
  return truthOf(loopConditionOf(statement), context) == false;
}

}  // namespace cudals
