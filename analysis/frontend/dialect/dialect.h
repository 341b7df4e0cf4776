#pragma once

#include <array>
#include <optional>
#include <vector>

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/DenseMap.h>

#include "analysis/project/settings.h"

namespace cudals {

/// Turns the tokens of CUDA source into C++ that Clang reads as nvcc would.
///
/// Like nvcc, it preprocesses a whole text before anything is parsed. Clang's own CUDA mode stays off.
class Dialect {
 public:
  Dialect(clang::Preprocessor& preprocessor, const Job& job);

  /// Preprocesses up to the end of the current file.
  std::vector<clang::Token> preprocess();
  /// Rewrites what `preprocess` has given.
  std::vector<clang::Token> translate(std::vector<clang::Token> tokens);
  /// The `host` and `device` attributes among them.
  [[nodiscard]] llvm::ArrayRef<clang::Token> spaceSpecifiers() const { return spaceSpecifiers_; }

 private:
  using Tokens = llvm::ArrayRef<clang::Token>;

  /// Each rewrites what starts at `in[0]` and returns how many tokens that took, or 0 if it does not apply.
  std::size_t rewriteAt(Tokens in);
  std::size_t rewriteName(Tokens in);
  std::size_t rewriteAttribute(Tokens in);
  std::size_t rewriteLambdaSpecifiers(Tokens in);
  std::size_t rewriteLaunch(Tokens in);
  std::size_t rewriteAsm(Tokens in);
  std::size_t dropExpandedPragma(Tokens in);

  std::vector<clang::Token> withoutDeclspecs(Tokens in);
  void rewrite(Tokens in);
  void emit(clang::tok::TokenKind kind, clang::SourceLocation location);
  void emitAnnotation(llvm::StringRef name, clang::SourceLocation location, Tokens arguments = {});

  clang::Preprocessor& preprocessor_;
  bool isDevicePass_;
  bool isCuda_;
  clang::IdentifierInfo* annotate_;
  clang::IdentifierInfo* noinline_;
  clang::IdentifierInfo* uncheckedMarker_;
  llvm::DenseSet<const clang::IdentifierInfo*> specifiers_;
  llvm::StringMap<clang::Token> literals_;
  std::vector<clang::Token> out_;
  std::vector<clang::Token> spaceSpecifiers_;
  bool nextFunctionIsUnchecked_ = false;
};

}  // namespace cudals
