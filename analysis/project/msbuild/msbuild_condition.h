#pragma once

#include <string>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace cudals {

struct ConditionContext {
  /// Replaces properties and metadata in an operand.
  llvm::function_ref<std::string(llvm::StringRef)> expand;
  llvm::function_ref<bool(llvm::StringRef)> exists;
};

/// Evaluates the Condition attribute of an MSBuild element. One that is malformed is false.
bool conditionHolds(llvm::StringRef condition, const ConditionContext& context);

}  // namespace cudals
