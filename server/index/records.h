#pragma once

#include <chrono>
#include <map>
#include <string>

#include "analysis/link/source_scans.h"
#include "server/workers/unit_queue.h"
#include "server/workers/wire.h"

namespace cudals {

/// The results of units, in memory and in the cache. One holds while the user's files that the unit read have the same
/// content and real path, and all else that it depends on the same `watchStamp`.
class Records {
 public:
  Records(std::vector<std::string> workspaceFolders, std::string cacheFolder, SourceScans& scans)
      : workspaceFolders_(std::move(workspaceFolders)), cacheFolder_(std::move(cacheFolder)), scans_(scans) {}

  /// Null if there is none that holds.
  const wire::Record* find(const UnitOrder& order);
  /// A hash of the saved state of all that the unit depends on besides its own file, as far as its last record tells,
  /// even one that no longer holds. Nothing if it has none.
  std::optional<std::uint64_t> surroundingsOf(const UnitOrder& order);
  /// With `isFromDisk`, the result is of the files as they are saved, and other processes may use it.
  const wire::Record& keep(const UnitOrder& order, const UnitResult& result, bool isFromDisk);

 private:
  [[nodiscard]] std::string entryOf(const UnitOrder& order) const;
  std::uint64_t fingerprintOf(const wire::Record& record);

  std::vector<std::string> workspaceFolders_;
  std::string cacheFolder_;
  SourceScans& scans_;
  /// By entry.
  std::map<std::string, wire::Record> known_;
};

/// Whether something that the unit depends on was written after `start`, so that the result may be of either text.
bool isOvertaken(const UnitResult& result, std::chrono::system_clock::time_point start);

}  // namespace cudals
