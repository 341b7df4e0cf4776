// A file's tokens in all branches of its conditionals. The syntax tree shows one configuration, and a fix has to suit
// all.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "analysis/fixes/conditions.h"

namespace cudals {

struct SourceToken {
  llvm::StringRef text;
  /// The class around a token outside bodies, or the one that qualifies it. It is empty for neither.
  llvm::StringRef owner;
  /// Who reads the token. An include guard counts as no condition.
  Condition condition;
  /// Tokens in the same innermost branch of a conditional have the same number.
  std::uint32_t branch = 0;
  /// The index of the first token of the declaration, at namespace or class scope, that holds this one.
  std::uint32_t head = 0;
  /// In a function's body or a braced initialiser.
  bool isInBody = false;
  /// The token stands where the name of a declared function, variable or type does.
  bool isDeclared = false;
};

struct SourceDirective {
  /// As in `define`.
  llvm::StringRef name;
  /// The tokens behind the name.
  std::vector<llvm::StringRef> words;
  /// From the `#` to the end of the last token.
  llvm::StringRef text;
  /// Who reads the line that follows the directive.
  Condition condition;
  /// The number of tokens of code before the directive.
  std::uint32_t position = 0;
  /// The line that follows lies in a conditional, other than an include guard.
  bool isInConditional = false;
  bool isInBraces = false;
  bool definesGuard = false;

  [[nodiscard]] bool defines(llvm::StringRef macro) const {
    return name == "define" && !words.empty() && words.front() == macro;
  }
  [[nodiscard]] bool definesFunctionLike() const {
    return name == "define" && words.size() > 1 && words[1] == "(" && words[0].end() == words[1].begin();
  }
};

/// Tells the structure of a text by its brackets alone, without expanding macros.
class SourceText {
 public:
  explicit SourceText(std::string text);
  SourceText(const SourceText&) = delete;
  SourceText& operator=(const SourceText&) = delete;
  ~SourceText() = default;

  [[nodiscard]] llvm::StringRef text() const { return text_; }
  /// The tokens outside directives.
  [[nodiscard]] llvm::ArrayRef<SourceToken> tokens() const { return tokens_; }
  [[nodiscard]] llvm::ArrayRef<SourceDirective> directives() const { return directives_; }

  /// `part` must point into the text.
  [[nodiscard]] std::uint32_t offsetOf(llvm::StringRef part) const { return part.begin() - text_.data(); }
  /// The tokens that start at or behind an offset.
  [[nodiscard]] llvm::ArrayRef<SourceToken> tokensFrom(std::uint32_t offset) const;
  /// Who reads the token at or behind an offset.
  [[nodiscard]] Condition conditionAt(std::uint32_t offset) const;
  /// The words of the token's declaration, up to its body or its end.
  [[nodiscard]] std::vector<llvm::StringRef> headOf(const SourceToken& token) const;
  /// The token's text, with the next token added to `operator`.
  [[nodiscard]] std::string nameAt(const SourceToken& token) const;

 private:
  std::string text_;
  std::vector<SourceToken> tokens_;
  std::vector<SourceDirective> directives_;
};

bool isIdentifier(llvm::StringRef token);

}  // namespace cudals
