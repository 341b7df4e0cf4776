#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "analysis/link/programs.h"
#include "analysis/model/linkage.h"
#include "analysis/project/project.h"

namespace cudals {

struct LinkOutcome {
  std::vector<LinkFault> faults;
  /// Units whose symbols have to be known first. While there are any, `faults` is incomplete.
  std::vector<BuildSettings> missing;
};

/// Foresees what the linker will say about a unit. It holds for one state of the files.
///
/// Only units whose text names a symbol are asked for, so that most of a large project is never parsed for it.
class Linker {
 public:
  /// `linkageOf` gives null for a unit that has not been parsed in its current state.
  Linker(Project& project, SourceScans& scans, std::function<const Linkage*(const BuildSettings&)> linkageOf)
      : project_(project), scans_(scans), graph_(scans.unsaved()), linkageOf_(std::move(linkageOf)) {}

  LinkOutcome link(const BuildSettings& unit, const Linkage& linkage);

 private:
  class Link;

  /// Under the unit's first command for the target, or else under its first command of all.
  const BuildSettings& settingsOf(const std::string& unit, const std::string& target);
  /// The target for which a unit has these settings, which is empty where the description names none. Nothing if the
  /// other units' settings for that build cannot be told, as for the second configuration of one target.
  std::optional<std::string> targetOf(const BuildSettings& unit);
  Programs& programsAround(const std::string& unit);

  Project& project_;
  SourceScans& scans_;
  IncludeGraph graph_;
  std::function<const Linkage*(const BuildSettings&)> linkageOf_;
  std::map<std::pair<std::string, const Command*>, BuildSettings> settings_;
  std::map<std::string, const CompileDatabase*> databases_;
  std::map<std::pair<const CompileDatabase*, std::string>, std::unique_ptr<Programs>> programs_;
};

}  // namespace cudals
