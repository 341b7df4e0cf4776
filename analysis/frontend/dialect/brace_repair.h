#pragma once

#include <vector>

#include <clang/Lex/Preprocessor.h>
#include <clang/Parse/Parser.h>

namespace cudals {

/// Where braces or brackets do not pair up, finds the culprits, mostly by their indentation, reports them, and mends
/// the tokens. Otherwise one half-typed line would put all the code below it into the wrong scope.
void repairBraces(std::vector<clang::Token>& tokens, const clang::Preprocessor& preprocessor);

/// After a syntax error Clang skips ahead, and takes even a `}` along if that comes first. So it is given a `;` to
/// skip.
class BraceGuard {
 public:
  /// To be called as the parser reports an error.
  void protect(clang::Parser& parser);

 private:
  clang::SourceLocation brace_;
  unsigned uses_ = 0;
};

}  // namespace cudals
