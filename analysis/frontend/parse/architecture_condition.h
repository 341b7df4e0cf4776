#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <clang/Lex/Preprocessor.h>

namespace cudals {

/// The condition of an `#if`, kept so that it can be worked out for other values of `__CUDA_ARCH__`.
class ArchitectureCondition {
 public:
  explicit ArchitectureCondition(const clang::Preprocessor& preprocessor);

  /// Takes the next token, as the preprocessor has expanded it.
  void add(const clang::Token& token) { tokens_.push_back(token); }
  /// Says that the next token is the value of `__CUDA_ARCH__`.
  void expectArchitecture() { architectures_.push_back(tokens_.size()); }
  /// Says that the tokens also hold the arguments of a macro, so that they are no longer an expression.
  void spoil() { isSpoilt_ = true; }
  void clear();

  /// 0 stands for the host, where the macro is not defined. Nothing if the condition cannot be worked out.
  [[nodiscard]] std::optional<bool> holdsFor(unsigned architecture) const;

 private:
  class Evaluation;

  const clang::Preprocessor& preprocessor_;
  std::vector<clang::Token> tokens_;
  std::vector<std::size_t> architectures_;
  bool isSpoilt_ = false;
};

constexpr llvm::StringLiteral architectureMacro = "__CUDA_ARCH__";

}  // namespace cudals
