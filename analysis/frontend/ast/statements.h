#pragma once

#include <clang/AST/Expr.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudals {

/// The condition of a `for` or a `while`, which is tested before the first round. Null for other statements.
const clang::Expr* loopConditionOf(const clang::Stmt& statement);

/// Visits the statement and all below it.
void eachStatement(const clang::Stmt* statement, llvm::function_ref<void(const clang::Stmt&)> visit);

}  // namespace cudals
