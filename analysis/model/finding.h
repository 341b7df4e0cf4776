// Findings and fixes as plain values, with places as byte offsets into the current text.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

namespace cudals {

struct Range {
  std::string file;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  auto operator<=>(const Range&) const = default;
};

enum class Severity : std::uint8_t { Error, Warning, Information };

struct Note {
  Range range;
  std::string message;

  bool operator==(const Note&) const = default;
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Error;
  Range range;
  std::string message;
  std::vector<Note> notes;
  /// For a finding in a header: the place in the unit's own file that leads to it.
  std::optional<Range> entry;

  bool operator==(const Finding&) const = default;
};

/// The id of findings that say what could not be checked, and why. It is no rule's.
constexpr llvm::StringLiteral notCheckedId = "not-checked";

/// Whether it says that the whole unit is not checked, and not just a statement of it.
inline bool givesUpUnit(const Finding& finding) {
  return finding.rule == notCheckedId && finding.severity != Severity::Information;
}

struct Edit {
  Range range;
  std::string text;

  auto operator<=>(const Edit&) const = default;
};

enum class FixSafety : std::uint8_t { KeepsMeaning, NeedsReview };

struct Fix {
  std::string title;
  FixSafety safety = FixSafety::NeedsReview;
  std::vector<Edit> edits;

  bool operator==(const Fix&) const = default;
};

}  // namespace cudals
