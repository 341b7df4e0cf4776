// What the analysis hands to its callers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/base/texts.h"
#include "analysis/model/architecture.h"
#include "analysis/model/finding.h"
#include "analysis/model/linkage.h"

namespace cudals {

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
  /// With `inputs`, the other files that it reads, and those that it has looked for in vain. For a live job, only those
  /// that are likely to change.
  std::vector<std::string> libraryInputs;
  /// Absent before the report is complete, and when nothing but its places has changed since the last one.
  std::optional<Linkage> linkage;
  /// In the complete report of a device pass: the newer targets for which the code may differ, so that each needs its
  /// own pass.
  std::vector<Architecture> furtherArchitectures;
  // The next two are in the complete report of the oldest target's pass.
  /// The user's code is the same in all passes, and `linkage` covers both sides.
  bool passesAreAlike = false;
  /// The other passes may find something else than they did before.
  bool callsForOtherPasses = false;
  /// Runs of leading directives that the cache lacks. Precompiled, they would speed up the next full parse.
  /// Present once for each full parse of a live job.
  std::optional<std::vector<std::string>> wantedPrefixes;
};

}  // namespace cudals
