#pragma once

#include <clang/AST/Decl.h>
#include <clang/Lex/Preprocessor.h>

#include "analysis/frontend/errors/repair.h"

namespace cudals {

/// Puts the bodies of a library's plain functions aside as tokens, so that only those which the unit uses are parsed.
class LibraryBodies {
 public:
  /// `tokens` are those that the parser reads, and must outlive the calls of `putAside`.
  LibraryBodies(clang::Preprocessor& preprocessor, llvm::ArrayRef<clang::Token> tokens)
      : preprocessor_(preprocessor), rest_(tokens) {}

  /// Returns false if the body that starts with `first` has to be parsed in its place.
  bool putAside(clang::FunctionDecl& function, const clang::Token& first);

 private:
  clang::Preprocessor& preprocessor_;
  llvm::ArrayRef<clang::Token> rest_;
};

/// The definition of a function whose body has been put aside and not parsed since, or else null.
const clang::FunctionDecl* definitionPutAside(const clang::FunctionDecl& function);
llvm::ArrayRef<clang::Token> bodyPutAside(const clang::FunctionDecl& definition, clang::Preprocessor& preprocessor);
/// Makes the next parse read the body that starts at `brace` in its place.
Repair keptInPlace(clang::SourceLocation brace);

}  // namespace cudals
