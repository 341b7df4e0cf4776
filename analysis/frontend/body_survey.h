#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/DenseSet.h>

namespace cudals {

/// What has to be known of a whole body before its flow is followed.
class BodySurvey {
 public:
  explicit BodySurvey(const clang::Stmt& body);

  /// Whether code that does not name the local could change it.
  [[nodiscard]] bool isExposed(const clang::Decl* local) const { return exposed_.contains(local); }
  /// Whether a launch's size depends on it, and no condition does.
  [[nodiscard]] bool isSize(const clang::Decl* variable) const {
    return sizes_.contains(variable) && !isTested(variable);
  }
  [[nodiscard]] bool isTested(const clang::Decl* variable) const { return tested_.contains(variable); }
  /// Whether it is under a branch, or behind a `return` that is. Loops and checks for CUDA's errors do not count.
  [[nodiscard]] bool isConditional(const clang::Stmt& statement) const { return conditional_.contains(&statement); }

 private:
  void walk(const clang::Stmt* statement, bool isUnderBranch);
  void noteHarmlessUses(const clang::Stmt& statement);
  void markHarmless(const clang::Expr& object);

  llvm::DenseSet<const clang::Decl*> exposed_;
  llvm::DenseSet<const clang::Decl*> sizes_;
  llvm::DenseSet<const clang::Decl*> tested_;
  llvm::DenseSet<const clang::Stmt*> conditional_;
  llvm::DenseSet<const clang::Stmt*> harmless_;
  bool mayHaveLeft_ = false;
};

/// Whether it is a `cudaError_t`, or the status of one of CUDA's libraries.
bool isStatus(clang::QualType type);

bool isDim3(clang::QualType type);

/// For operands from 0 to below 2^31. Nothing for an operator that does more than calculate.
std::optional<std::int64_t> calculate(clang::BinaryOperatorKind operation, std::int64_t left, std::int64_t right);

/// Visits the statement and all below it.
void eachStatement(const clang::Stmt* statement, llvm::function_ref<void(const clang::Stmt&)> visit);

}  // namespace cudals
