#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/cli/output.h"
#include "server/cli/setup.h"

namespace cudals {

struct CheckOptions {
  std::vector<std::string> paths;
  std::string buildFolder;
  std::string configuration;
  OutputFormat format = OutputFormat::Text;
  bool fix = false;
  unsigned jobs = 1;
  /// Absent without `--`.
  std::optional<std::vector<std::string>> nvccFlags;
};

ExitCode runCheck(const CheckOptions& options);

}  // namespace cudals
