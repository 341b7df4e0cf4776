#pragma once

#include <cstdint>
#include <optional>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

namespace cudals {

/// Nothing if Clang cannot work it out, or it does not fit.
std::optional<std::int64_t> integerValueOf(const clang::Expr& expression, const clang::ASTContext& context);

/// Whether Clang can work out its value.
bool isFoldable(const clang::Expr& expression, const clang::ASTContext& context);

/// The same for nvcc, which also takes a constant member that is named through a reference or a pointer.
bool isFoldableByNvcc(const clang::Expr& expression, const clang::ASTContext& context);

/// Whether it is a `const` number whose initialiser nvcc can work out.
bool isFoldableByNvcc(const clang::VarDecl* variable);

/// For operands from 0 to below 2^31. Nothing for an operator that does more than calculate.
std::optional<std::int64_t> calculate(clang::BinaryOperatorKind operation, std::int64_t left, std::int64_t right);

}  // namespace cudals
