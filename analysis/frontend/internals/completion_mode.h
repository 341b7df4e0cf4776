#pragma once

#include <clang/Parse/Parser.h>

namespace cudals {

/// While it lives, a parser that was made for checking completes. Clang itself settles that once, at the start.
class CompletionMode {
 public:
  CompletionMode(clang::Parser& parser, clang::CodeCompleteConsumer& consumer);
  ~CompletionMode();
  CompletionMode(const CompletionMode&) = delete;
  CompletionMode& operator=(const CompletionMode&) = delete;

  /// Whether Clang has left all the scopes that it was in when it stopped.
  [[nodiscard]] bool hasUnwound() const { return nesting() == nestingBefore_; }

 private:
  using Nesting = std::tuple<const clang::Scope*, const clang::DeclContext*, std::size_t, std::size_t>;

  [[nodiscard]] Nesting nesting() const;
  void completeFor(clang::CodeCompleteConsumer* consumer);

  clang::Parser& parser_;
  Nesting nestingBefore_;
  clang::Token tokenBefore_;
  std::size_t lexersBefore_;
};

}  // namespace cudals
