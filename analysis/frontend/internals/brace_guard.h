#pragma once

#include <clang/Parse/Parser.h>

namespace cudals {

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
