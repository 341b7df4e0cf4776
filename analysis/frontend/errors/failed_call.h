// nvcc and GCC choose an overload in some calls that the standard, and so Clang, finds ambiguous or without a match.
#pragma once

#include <clang/Sema/Overload.h>

#include "analysis/frontend/errors/leniency.h"

namespace cudals {

/// What Clang's error and its notes tell of a call that has failed.
class FailedCall {
 public:
  explicit FailedCall(const Evidence& error);
  /// `isLax` says that the note refuses a conversion which nvcc can make.
  void addNote(const clang::Diagnostic& note, bool isLax);

  /// Whether nvcc resolves the call. To be asked once Clang has finished the function that holds it.
  [[nodiscard]] Judgement judge(clang::Sema& sema) const;

 private:
  [[nodiscard]] Judgement judgeArguments(const clang::ASTContext& context) const;
  [[nodiscard]] Judgement judgeAmbiguity(clang::Sema& sema) const;
  [[nodiscard]] llvm::SmallVector<clang::Expr*> arguments(clang::Sema& sema) const;
  [[nodiscard]] Repair inFavourOf(const clang::OverloadCandidate& winner, llvm::ArrayRef<clang::Expr*> given,
                                  const clang::ASTContext& context) const;

  unsigned id_;
  const clang::FunctionDecl* caller_;
  clang::SourceLocation location_;
  clang::OverloadedOperatorKind operator_ = clang::OO_None;
  llvm::SmallVector<std::pair<clang::QualType, clang::SourceRange>, 2> operands_;
  llvm::SmallVector<clang::FunctionDecl*, 2> candidates_;
  unsigned notes_ = 0;
  /// These count the arguments from 1: one that converts only for nvcc, and the numbers that a pointer has refused.
  unsigned laxArgument_ = 0;
  llvm::SmallVector<unsigned, 1> numbersForPointers_;
  bool refusesTemplateArgument_ = false;
};

}  // namespace cudals
