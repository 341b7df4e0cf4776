// What is known of libraries' functions without their bodies.
#pragma once

#include <optional>

#include <clang/AST/Expr.h>

#include "analysis/facts/flow.h"

namespace cudals {

/// Empty for a call of anything but a library's function with a plain name.
llvm::StringRef libraryNameOf(const clang::CallExpr& call);

/// The memory that the function stores a pointer to, through its first argument.
std::optional<Origin::Kind> allocatedBy(llvm::StringRef name);

/// Whether it goes where its pointers point.
bool accessesArguments(const clang::CallExpr& call, bool onDevice);

/// As in `thrust::sort(thrust::device, ...)`.
bool hasDevicePolicy(const clang::CallExpr& call);

/// Whether it is a `printf` whose pointers are all for `%s`.
bool printsOnlyStrings(const clang::CallExpr& call);

}  // namespace cudals
