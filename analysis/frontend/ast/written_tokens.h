// Steps through tokens as they are written, also inside a macro and in a precompiled header.
#pragma once

#include <optional>

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Token.h>

namespace cudals {

/// A token before preprocessing. Words are of the kind `raw_identifier`.
struct WrittenToken {
  /// Invalid where the token lies outside the part of a macro's expansion from which the step was made.
  clang::SourceLocation location;
  clang::SourceLocation spelling;
  clang::tok::TokenKind kind = clang::tok::eof;
  llvm::StringRef text;

  template <typename... Kinds>
  [[nodiscard]] bool is(Kinds... kinds) const {
    return ((kind == kinds) || ...);
  }
};

/// Each gives a token of the kind `eof` where there is none.
WrittenToken tokenAt(clang::SourceLocation location, const clang::ASTContext& context);
WrittenToken tokenAfter(const WrittenToken& token, const clang::ASTContext& context);
WrittenToken tokenBefore(const WrittenToken& token, const clang::ASTContext& context);

}  // namespace cudals
