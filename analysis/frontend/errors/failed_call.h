// nvcc and GCC choose an overload in some calls that the standard, and so Clang, finds ambiguous or without a match.
#pragma once

#include <optional>

#include <clang/Sema/Sema.h>

namespace cudals {

class FailedCall {
 public:
  /// Nothing for errors of other kinds.
  static std::optional<FailedCall> of(const clang::Diagnostic& error, const clang::Sema& sema);

  void addNote(const clang::Diagnostic& note);

  /// To be asked once Clang has finished the function that holds the call.
  [[nodiscard]] bool isResolvedByNvcc(clang::Sema& sema) const;

 private:
  [[nodiscard]] bool hasLaxArgument(const clang::ASTContext& context) const;
  [[nodiscard]] llvm::SmallVector<clang::Expr*> arguments(clang::Sema& sema) const;

  unsigned id_ = 0;
  const clang::FunctionDecl* caller_ = nullptr;
  clang::SourceLocation location_;
  clang::OverloadedOperatorKind operator_ = clang::OO_None;
  llvm::SmallVector<clang::QualType, 2> operands_;
  llvm::SmallVector<clang::FunctionDecl*, 2> candidates_;
  /// Counted from 1, the arguments that a pointer parameter has refused.
  llvm::SmallVector<unsigned, 1> pointers_;
};

}  // namespace cudals
