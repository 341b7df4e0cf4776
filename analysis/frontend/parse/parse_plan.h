#pragma once

#include <set>
#include <string>

#include "analysis/frontend/errors/error_log.h"
#include "analysis/frontend/parse/repair_set.h"
#include "analysis/frontend/parse/source_map.h"

namespace cudals {

/// How to parse a text, as earlier parses of the same text have found out.
struct ParsePlan {
  /// The body of a library's template is parsed only when it is instantiated.
  bool delaysTemplates = true;
  RepairSet repairs;
  /// The closed files with repairs. A precompiled prefix that holds one of them is of no use.
  std::set<std::string> repairedFiles;
  unsigned round = 0;

  /// Starts the next round with the repairs that a parse has asked for. Returns whether they change anything.
  bool takeUp(const ErrorLog::RepairRequests& requests, const clang::SourceManager& sources, SourceMap& map);
};

}  // namespace cudals
