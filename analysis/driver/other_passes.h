#pragma once

#include <optional>
#include <vector>

#include "analysis/facts/scene.h"
#include "analysis/link/unit_symbols.h"
#include "analysis/model/report.h"

namespace cudals {

/// Tells from a unit's first device pass when its other passes have something to add. It holds for one full parse.
///
/// The host's rules are tried on the device's facts. What they find there is never shown: it only calls for the host
/// pass, so that a wrong guess costs time and no more.
class OtherPasses {
 public:
  OtherPasses(const Job& job, const std::vector<std::string>& inputs, const Texts& texts);

  /// Fills in the report's part on other passes. `scene` must be complete.
  void assess(const Scene& scene, const Texts& texts, Report& report);

 private:
  [[nodiscard]] bool editTouchesPassTests(const Texts& texts) const;

  Job hostJob_;
  ArchitectureTests inClosedFiles_;
  /// The open inputs, as they were last assessed.
  Texts texts_;
  std::optional<std::size_t> firstSuspicions_;
  std::optional<UnitSymbols> hostSymbols_;
  unsigned leniencies_ = 0;
};

}  // namespace cudals
