#pragma once

#include <string>
#include <vector>

#include "analysis/build/settings.h"
#include "analysis/report.h"

namespace cudals {

struct Target {
  BuildSettings unit;
  /// The headers that were asked for. They count as open.
  std::vector<std::string> headers;
  /// Otherwise it is parsed only for the sake of those headers.
  bool isAskedFor = false;
};

struct BatchResult {
  /// Sorted by place, each once.
  std::vector<Finding> findings;
  /// Only if asked for, and for errors and warnings only.
  std::vector<std::vector<Fix>> fixes;
};

/// Checks the units in worker processes, about `jobs` at a time.
BatchResult checkAll(const std::vector<Target>& targets, const std::vector<std::string>& workspaceFolders,
                     unsigned jobs, bool wantsFixes);

}  // namespace cudals
