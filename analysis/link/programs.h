#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/link/source_scans.h"
#include "analysis/project/project.h"

namespace cudals {

/// Units that are linked together.
struct LinkedProgram {
  /// Sorted. Their words have been scanned.
  std::vector<std::string> units;
  /// The unit that is sure to define `main`, if any.
  std::string main;
  /// The build description names it. Otherwise it is inferred from a sole `main`.
  bool isTarget = false;

  [[nodiscard]] bool holds(const std::string& unit) const { return std::ranges::binary_search(units, unit); }
};

/// Divides the sources of one build into programs, as they are asked for. Build descriptions have no link lines.
class Programs {
 public:
  Programs(Project& project, const CompileDatabase& database, std::string workspaceFolder, SourceScans& scans);

  /// Null where it is not known.
  const LinkedProgram* of(const std::string& unit);
  /// The units that have a command for this target of the description.
  const LinkedProgram& ofTarget(const std::string& target);
  /// Every file that could hold a definition, listed or not: sorted, with its words scanned.
  const std::vector<std::string>& allSources();

 private:
  /// The unit of the sole `main` in the nearest folder that has any, or nothing.
  std::string mainAround(const std::string& unit);
  std::vector<std::string> unitsAround(const std::string& main);
  const std::vector<std::string>& unitsWithoutTarget();
  const LinkedProgram& make(const std::string& name, std::vector<std::string> units, bool isTarget);

  Project& project_;
  const CompileDatabase& database_;
  std::string workspaceFolder_;
  SourceScans& scans_;
  std::map<std::string, std::vector<std::string>> targets_;
  std::optional<std::vector<std::string>> withoutTarget_;
  std::optional<std::vector<std::string>> allSources_;
  /// By folder, up to two.
  std::map<std::string, std::vector<std::string>> mains_;
  /// By target or by the unit of `main`.
  std::map<std::string, LinkedProgram> programs_;
};

}  // namespace cudals
