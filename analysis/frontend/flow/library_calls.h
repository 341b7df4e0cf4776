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

/// Whether it goes where the argument points, or reads the object that it refers to.
bool accessesArgument(const clang::CallExpr& call, const clang::Expr& argument, bool onDevice);

/// As in `thrust::sort(thrust::device, ...)`.
bool hasDevicePolicy(const clang::CallExpr& call);

}  // namespace cudals
