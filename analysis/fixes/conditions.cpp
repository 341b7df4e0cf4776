#include "analysis/fixes/conditions.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

namespace cudals {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using enum Odds;

constexpr Condition unknown{{Maybe, Maybe, Maybe}};

Condition isDefined(StringRef macro) {
  if (macro == "__CUDACC__" || macro == "__NVCC__") return {{Never, Always, Always}};
  if (macro == "__CUDA_ARCH__") return {{Never, Never, Always}};
  if (llvm::is_contained({"__cplusplus", "__host__", "__device__"}, macro)) return {{Maybe, Always, Always}};
  // Other compilers for a GPU define these.
  if (llvm::is_contained({"__HIPCC__", "__HIP__", "__HIP_DEVICE_COMPILE__", "__CUDA__", "__CUDACC_RTC__"}, macro))
    return {{Never, Maybe, Maybe}};
  return unknown;
}

/// The index of the first `wanted` outside parentheses, or the size if there is none.
std::size_t findOutsideParentheses(ArrayRef<StringRef> tokens, StringRef wanted) {
  int depth = 0;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    if (depth == 0 && token == wanted) return index;
  }
  return tokens.size();
}

Condition evaluate(ArrayRef<StringRef> tokens) {
  // Real conditions are far shorter, and the limit bounds the recursion.
  constexpr std::size_t mostTokens = 400;
  if (tokens.empty() || tokens.size() > mostTokens || llvm::is_contained(tokens, "?")) return unknown;
  if (const std::size_t at = findOutsideParentheses(tokens, "||"); at != tokens.size())
    return evaluate(tokens.take_front(at)) || evaluate(tokens.drop_front(at + 1));
  if (const std::size_t at = findOutsideParentheses(tokens, "&&"); at != tokens.size())
    return evaluate(tokens.take_front(at)) && evaluate(tokens.drop_front(at + 1));
  if (tokens.front() == "(" && findOutsideParentheses(tokens, ")") == tokens.size() - 1)
    return evaluate(tokens.drop_front().drop_back());
  if (tokens.front() == "!") return !evaluate(tokens.drop_front());
  if (tokens.front() == "defined" && (tokens.size() == 2 || tokens.size() == 4))
    return isDefined(tokens[tokens.size() / 2]);
  if (tokens.size() == 1 && (tokens.front() == "0" || tokens.front() == "1"))
    return tokens.front() == "1" ? Condition() : !Condition();
  if (tokens.size() == 1) return isDefined(tokens.front());
  if (tokens.size() != 3 || tokens.front() != "__CUDA_ARCH__") return unknown;
  if (tokens[1] == ">" && tokens[2] == "0") return isDefined(tokens.front());
  return tokens[1].starts_with(">") && tokens[2] != "0" ? isDefined(tokens.front()) && unknown : unknown;
}

}  // namespace

Condition Condition::operator!() const {
  Condition result;
  for (auto [opposite, own] : llvm::zip(result.odds, odds))
    opposite = static_cast<Odds>(static_cast<int>(Always) - static_cast<int>(own));
  return result;
}

Condition Condition::operator&&(const Condition& other) const {
  Condition result;
  for (auto [both, own, others] : llvm::zip(result.odds, odds, other.odds)) both = std::min(own, others);
  return result;
}

Condition conditionOf(StringRef directive, ArrayRef<StringRef> tokens) {
  if (directive == "else") return {};
  if (!directive.ends_with("def")) return evaluate(tokens);
  const Condition defined = tokens.empty() ? unknown : isDefined(tokens.front());
  return directive.ends_with("ndef") ? !defined : defined;
}

}  // namespace cudals
