#pragma once

#include <string>
#include <vector>

#include "analysis/model/report.h"
#include "analysis/project/project.h"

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

/// Checks and links the units, as far as the cache does not have their results, in about `jobs` processes at a time.
BatchResult checkAll(Project& project, const std::vector<Target>& targets, unsigned jobs, bool wantsFixes);

}  // namespace cudals
