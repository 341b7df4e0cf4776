// Tells which code a constant condition rules out.
#pragma once

#include <optional>

#include <clang/AST/Expr.h>

namespace cudals {

/// The value of a condition, if Clang can work it out.
std::optional<bool> truthOf(const clang::Expr* condition, const clang::ASTContext& context);
/// Whether nvcc drops the operand that a condition of known value rules out. `x && false` is no constant for nvcc.
bool dropsOperand(const clang::Expr& condition, const clang::ASTContext& context);
/// Whether the code behind the statement is never reached.
bool alwaysLeaves(const clang::Stmt* statement, const clang::ASTContext& context);
/// Whether the statement is a `switch` on a constant, or a loop that never runs.
bool hasRuledOutPart(const clang::Stmt& statement, const clang::ASTContext& context);

}  // namespace cudals
