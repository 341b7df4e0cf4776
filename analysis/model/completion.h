// What may be typed at a place.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "analysis/model/outline.h"

namespace cudals {

struct Cursor {
  std::string file;
  std::uint32_t offset = 0;
  bool wantsSignatures = false;
};

struct Candidate {
  std::string name;
  NameKind kind = NameKind::Function;
  /// Its type, or the signature of its first overload.
  std::string detail;
  Side side = Side::None;
  /// The code around the cursor can use it.
  bool isUsable = true;
};

struct Signature {
  std::string label;
  /// Stretches of the label.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> parameters;
  Side side = Side::None;
  bool isUsable = true;

  /// A last parameter with `...` takes all further arguments.
  [[nodiscard]] std::uint32_t parameterFor(std::uint32_t argument) const {
    const bool takesRest = !parameters.empty() && label.find("...", parameters.back().first) != std::string::npos;
    return takesRest ? std::min<std::uint32_t>(argument, parameters.size() - 1) : argument;
  }

  static Signature of(std::string opening, const std::vector<std::string>& parameters, const char* closing) {
    Signature signature{std::move(opening)};
    for (const std::string& parameter : parameters) {
      if (!signature.parameters.empty()) signature.label += ", ";
      signature.parameters.emplace_back(signature.label.size(), signature.label.size() + parameter.size());
      signature.label += parameter;
    }
    signature.label += closing;
    return signature;
  }
};

struct Completion {
  /// The best come first, in both lists.
  std::vector<Candidate> candidates;
  std::vector<Signature> signatures;
  /// Where the word at the cursor starts.
  std::uint32_t wordStart = 0;
  /// A longer word may have candidates that are left out.
  bool isCut = false;
  /// The number of the argument at the cursor.
  std::uint32_t argument = 0;
};

}  // namespace cudals
