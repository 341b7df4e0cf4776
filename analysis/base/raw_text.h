// Reads source text without preprocessing it. Each text must be followed by a NUL, as a std::string is.
#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

namespace cudals {

struct Directive {
  /// As in `include`.
  llvm::StringRef name;
  /// From the `#` to the end of the last token.
  llvm::StringRef text;
};

/// The results point into `text`.
std::vector<Directive> directivesOf(const std::string& text, bool leadingOnly);

/// Without comments, and with launch brackets. They point into `text`.
std::vector<llvm::StringRef> tokensOf(const std::string& text);

/// Whether the first brace closes at the very end.
bool hasBalancedBraces(const std::string& text);

}  // namespace cudals
