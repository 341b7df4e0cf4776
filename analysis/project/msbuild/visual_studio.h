#pragma once

#include <string>
#include <vector>

#include "analysis/project/descriptions/compile_database.h"

namespace cudals {

struct VisualStudioBuild {
  /// The nvcc commands that stand for the CudaCompile items.
  CompileDatabase commands;
  /// All that were read or looked for.
  std::vector<std::string> files;
  std::vector<std::string> problems;
};

/// Adds a .sln or .vcxproj file. `configuration` is as in `Release|x64` or `Release`, or empty for the first for x64.
void readVisualStudio(const std::string& file, const std::string& configuration, VisualStudioBuild& build);

}  // namespace cudals
