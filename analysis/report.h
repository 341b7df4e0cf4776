// What the analysis hands to its callers: plain values, with places as byte offsets into the current text.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/build/architecture.h"

namespace cudals {

/// The unsaved text of the open files, by real path.
using Texts = std::map<std::string, std::shared_ptr<const std::string>, std::less<>>;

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
};

struct Hover {
  Range range;
  std::string declaration;
  /// Code in a paragraph stands between backticks.
  std::vector<std::string> paragraphs;
};

/// What one pass found in one unit.
struct Report {
  std::vector<Finding> findings;
  /// False while templates remain to be instantiated: every finding holds, but more may follow.
  bool complete = false;
  /// The user's files that the unit reads, sorted. Absent when they are those of the report before.
  std::optional<std::vector<std::string>> inputs;
  /// Other architectures of the build for which the code may differ, so that each needs its own pass.
  std::vector<Architecture> furtherArchitectures;
  /// Runs of leading directives that the cache lacks. Precompiled, they would speed up the next full parse.
  std::vector<std::string> wantedPrefixes;
};

}  // namespace cudals
