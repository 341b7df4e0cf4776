#pragma once

#include <functional>
#include <vector>

#include "analysis/facts/scene.h"
#include "analysis/fixes/editing.h"
#include "analysis/model/report.h"

namespace cudals {

struct PlacedFinding {
  Finding finding;
  std::function<Fixes(const Scene&)> fixes;
};

/// Runs the rules, applies the build's suppressions, and puts each finding on a line of the user's, once.
std::vector<PlacedFinding> verdictOn(const Scene& scene);

}  // namespace cudals
