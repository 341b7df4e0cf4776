#include "analysis/frontend/parse/parse_plan.h"

namespace cudals {

using namespace clang;

bool ParsePlan::takeUp(const ErrorLog::RepairRequests& requests, const SourceManager& sources, SourceMap& map) {
  // Each round can bring more errors to light. After this many, their statements are left out instead.
  constexpr unsigned mostRounds = 8;
  bool changes = false;
  for (const unsigned number : requests.faulty) changes |= repairs.reject(number);
  if (++round > mostRounds) return changes;
  for (const Repair& repair : requests.wanted) {
    if (!repairs.add(repair, sources)) continue;
    changes = true;
    const SourceFile* file = map.fileOf(sources.getFileID(sources.getExpansionLoc(repair.front().anchor)));
    if (file != nullptr && !file->isOpen) repairedFiles.insert(file->path);
  }
  return changes;
}

}  // namespace cudals
