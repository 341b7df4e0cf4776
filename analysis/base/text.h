// Small helpers for composing messages and reading source text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudals {

template <typename... Arguments>
std::string compose(const char* pattern, Arguments&&... arguments) {
  return llvm::formatv(pattern, std::forward<Arguments>(arguments)...).str();
}

/// "a", "a and b", "a, b and c", and beyond a few, "a, b, c, d and 3 more".
inline std::string listed(llvm::ArrayRef<std::string> items) {
  constexpr std::size_t most = 6;
  if (items.size() > most)
    return compose("{0} and {1} more", llvm::join(items.take_front(most - 1), ", "), items.size() - most + 1);
  return items.size() < 2 ? llvm::join(items, "") : llvm::join(items.drop_back(), ", ") + " and " + items.back();
}

/// Cuts the template arguments of a name that is too long to read.
inline std::string shortened(std::string name) {
  constexpr std::size_t longest = 100;
  const std::size_t arguments = name.find('<');
  if (name.size() > longest && arguments != std::string::npos) return name.substr(0, arguments) + "<...>";
  return name;
}

inline std::size_t lineStart(llvm::StringRef text, std::size_t offset) {
  const std::size_t newline = text.rfind('\n', offset);
  if (newline != llvm::StringRef::npos) return newline + 1;
  return offset >= 3 && text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

/// The length of what two texts start with in common. Whole blocks are compared many times faster than bytes.
inline std::size_t commonHead(llvm::StringRef a, llvm::StringRef b) {
  constexpr std::size_t block = 256;
  std::size_t length = 0;
  while (length + block <= a.size() && a.substr(length, block) == b.substr(length, block)) length += block;
  return std::ranges::mismatch(a.substr(length), b.substr(length)).in1 - a.begin();
}

inline std::size_t commonTail(llvm::StringRef a, llvm::StringRef b) {
  std::size_t length = 0;
  for (const std::size_t step : {256, 1}) {
    while (length + step <= std::min(a.size(), b.size()) &&
           a.drop_back(length).take_back(step) == b.drop_back(length).take_back(step))
      length += step;
  }
  return length;
}

inline bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

/// The names, keywords and numbers in a text.
inline std::vector<llvm::StringRef> wordsOf(llvm::StringRef text) {
  std::vector<llvm::StringRef> words;
  for (text = text.drop_until(isNameCharacter); !text.empty(); text = text.drop_until(isNameCharacter))
    text = text.drop_front(words.emplace_back(text.take_while(isNameCharacter)).size());
  return words;
}

/// The name that a text ends in.
inline llvm::StringRef lastWordOf(llvm::StringRef text) {
  std::size_t start = text.size();
  while (start != 0 && (isNameCharacter(text[start - 1]) || !llvm::isASCII(text[start - 1]))) --start;
  return text.substr(start);
}

/// Finds `word` where it is not part of a longer name.
inline std::size_t findWord(llvm::StringRef text, llvm::StringRef word) {
  const auto isInName = [&](std::size_t i) { return i < text.size() && isNameCharacter(text[i]); };
  std::size_t at = text.find(word);
  while (at != llvm::StringRef::npos && (isInName(at - 1) || isInName(at + word.size()))) at = text.find(word, at + 1);
  return at;
}

/// A body is taken to start at a brace that follows a parenthesis, and to end at the latest with an unindented one.
inline std::string withoutBodies(llvm::StringRef text) {
  std::string outer;
  int depth = 0;
  char previous = '\n';
  for (const char c : text) {
    if (depth == 0) outer += c;
    if (c == '{' && (depth > 0 || llvm::StringRef(outer).drop_back().rtrim().ends_with(")"))) ++depth;
    if (c == '}' && depth > 0) depth = previous == '\n' ? 0 : depth - 1;
    previous = c;
  }
  return outer;
}

/// A function is taken to reach from one unindented brace to the next.
inline llvm::StringRef lastFunctionOf(llvm::StringRef text) { return text.substr(text.rfind("\n}") + 1); }

/// 1 for a line that opens a conditional of the preprocessor, and -1 for one that ends it.
inline int conditionalDepthChange(llvm::StringRef line) {
  line = line.ltrim();
  if (!line.consume_front("#")) return 0;
  return static_cast<int>(line.ltrim().starts_with("if")) - static_cast<int>(line.ltrim().starts_with("endif"));
}

inline bool endsInsideConditional(llvm::StringRef text) {
  int depth = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) depth = std::max(0, depth + conditionalDepthChange(line));
  return depth > 0;
}

/// The line that holds `offset`, without its line ending.
inline llvm::StringRef lineAt(llvm::StringRef text, std::size_t offset) {
  return text.slice(lineStart(text, offset), text.find('\n', offset)).rtrim('\r');
}

}  // namespace cudals
