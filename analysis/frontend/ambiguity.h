// nvcc and GCC choose an overload in some calls that the standard, and so Clang, finds ambiguous.
#pragma once

#include <optional>

#include <clang/Sema/Sema.h>

namespace cudals {

class Ambiguity {
 public:
  /// Nothing for errors of other kinds.
  static std::optional<Ambiguity> of(const clang::Diagnostic& error);

  void addCandidate(const clang::Diagnostic& note);

  /// To be asked once Clang has finished `function`, which holds the call. Null is for a call outside functions.
  [[nodiscard]] bool isResolvedByNvcc(const clang::FunctionDecl* function, clang::Sema& sema) const;

 private:
  [[nodiscard]] llvm::SmallVector<clang::Expr*> arguments(const clang::FunctionDecl* function, clang::Sema& sema) const;

  unsigned id_ = 0;
  clang::SourceLocation location_;
  clang::OverloadedOperatorKind operator_ = clang::OO_None;
  llvm::SmallVector<clang::QualType, 2> operands_;
  llvm::SmallVector<clang::FunctionDecl*, 2> candidates_;
};

}  // namespace cudals
