#pragma once

#include <optional>

#include "analysis/facts/pass_differences.h"
#include "analysis/facts/scene.h"
#include "analysis/link/unit_symbols.h"
#include "analysis/model/report.h"

namespace cudals {

/// Tells from a unit's first device pass when its other passes have something to add. It holds for one full parse.
///
/// The preprocessor's record says whether they read other code. Where they read the same, the host's rules are tried on
/// the device's facts. What those find is never shown: it only calls for the host's pass.
class OtherPasses {
 public:
  /// Fills in the report's part on other passes. `scene` must be complete.
  void assess(const Scene& scene, const PassDifferences& differences, Report& report);

 private:
  std::optional<std::size_t> firstSuspicions_;
  /// All that have been live since the full parse.
  llvm::DenseSet<FunctionId> instantiations_;
  /// The rest is as it was last assessed.
  std::optional<UnitSymbols> hostSymbols_;
  unsigned revision_ = 0;
};

/// How many things the host's pass might find in the code of a device pass, besides the findings that are `shown`.
std::size_t countHostSuspicions(const Scene& device, const std::vector<Finding>& shown);

}  // namespace cudals
