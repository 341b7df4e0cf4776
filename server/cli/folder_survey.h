#pragma once

#include <set>

#include "analysis/project/project.h"
#include "server/cli/tally.h"

namespace cudals {

/// The files below a folder that may concern `cudals check`, by real path. It knows nothing of commands.
struct FolderSurvey {
  /// The .cu files.
  std::set<std::string> sources;
  /// The .cl files with a kernel.
  std::set<std::string> openCl;
  /// C and C++ files, and headers other than .cuh.
  std::set<std::string> plain;
  /// The files and folders that are left out for this reason, unless a command lists them or a unit reads them.
  std::map<std::string, Omission> passedOver;
};

FolderSurvey surveyFolder(Project& project, const std::string& folder);

}  // namespace cudals
