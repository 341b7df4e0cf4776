#pragma once

#include <string>
#include <vector>

#include "analysis/model/architecture.h"

namespace cudals {

/// Where other passes read other code than a device pass does.
struct PassDifferences {
  bool onHost = false;
  /// The files whose own text the host reads otherwise, sorted.
  std::vector<std::string> filesOnHost;
  /// The newer targets that may differ from the one before them. The pass of each can find more such targets.
  std::vector<Architecture> targets;
  /// Changes with each edit of a body that touches differing code.
  unsigned revision = 0;
};

}  // namespace cudals
