#pragma once

#include <string>
#include <vector>

#include "analysis/model/report.h"
#include "server/cli/selection.h"

namespace cudals {

struct BatchResult {
  /// Sorted by place, each once.
  std::vector<Finding> findings;
  /// Only if asked for, and for errors and warnings only.
  std::vector<std::vector<Fix>> fixes;
};

/// Checks and links the selected units, as far as the cache does not have their results, in about `jobs` processes at a
/// time.
BatchResult checkAll(Project& project, Selection& selection, unsigned jobs, bool wantsFixes);

}  // namespace cudals
