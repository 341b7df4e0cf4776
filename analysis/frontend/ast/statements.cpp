#include "analysis/frontend/ast/statements.h"

namespace cudals {

using namespace clang;

const Expr* loopConditionOf(const Stmt& statement) {
  if (const auto* loop = dyn_cast<ForStmt>(&statement)) return loop->getCond();
  const auto* loop = dyn_cast<WhileStmt>(&statement);
  return loop != nullptr ? loop->getCond() : nullptr;
}

void eachStatement(const Stmt* statement, llvm::function_ref<void(const Stmt&)> visit) {
  if (statement == nullptr) return;
  visit(*statement);
  for (const Stmt* child : statement->children()) eachStatement(child, visit);
}

}  // namespace cudals
