#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace cudals {

/// Why `cudals check` leaves out a file or folder. The graver reasons come first.
enum class Omission : std::uint8_t {
  FaultyDescription,
  Missing,
  Unreadable,
  NotCuda,
  // Those from here on leave the exit code as it is.
  NotBuiltAsCuda,
  NeedsIncluder,
  NeedsHeader,
  NotIncluded,
  SystemHeader,
  UpperCase,
  NoKernel,
  InBuildFolder,
  Hidden,
  LinksUpward,
  Excluded,
};

/// What one run of `cudals check` has looked at, by real path.
struct Tally {
  std::set<std::string> checked;
  /// Those of `checked` that were not read to the end, or not in every part.
  std::set<std::string> checkedInPart;
  std::map<std::string, Omission> leftOut;

  /// Whether something that should have been checked was not.
  [[nodiscard]] bool hasFailure() const;
  /// As in "checked 12 files; left out a.cu and b.cu (excluded)". It names only a few files for each reason.
  [[nodiscard]] std::string line() const;
};

}  // namespace cudals
