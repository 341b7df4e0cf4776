#include "server/index/records.h"

#include <span>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "analysis/base/cache.h"
#include "analysis/base/files.h"
#include "analysis/project/include_graph.h"
#include "server/index/storage.h"

namespace cudals {
namespace {

constexpr llvm::StringRef separator("\0", 1);

std::uint64_t hashOf(llvm::ArrayRef<std::uint64_t> parts) {
  return llvm::xxh3_64bits(llvm::StringRef(reinterpret_cast<const char*>(parts.data()), std::span(parts).size_bytes()));
}

}  // namespace

std::string Records::entryOf(const UnitOrder& order) const {
  std::vector<std::string> key = order.headers;
  key.push_back(wire::encode(Job{.settings = order.unit, .workspaceFolders = workspaceFolders_}));
  key.push_back(wire::encode(wire::Update{.linkFaults = order.faults}));
  return cacheEntry(cacheFolder_, key) + ".unit";
}

std::uint64_t Records::fingerprintOf(const wire::Record& record) {
  std::vector<std::uint64_t> parts;
  for (const llvm::StringRef file : llvm::split(record.inputs, separator))
    parts.push_back(scans_.isRealPath(file) ? scans_.digestOf(file) : 0);
  for (const llvm::StringRef path : llvm::split(record.libraryInputs, separator))
    parts.push_back(scans_.watchStampOf(path));
  return hashOf(parts);
}

std::optional<std::uint64_t> Records::surroundingsOf(const UnitOrder& order) {
  const std::string entry = entryOf(order);
  if (!known_.contains(entry)) {
    std::optional<wire::Record> stored = load<wire::Record>(entry);
    if (!stored) return std::nullopt;
    known_[entry] = std::move(*stored);
  }
  std::vector<std::uint64_t> parts;
  for (const std::string* list : {&known_[entry].inputs, &known_[entry].libraryInputs}) {
    for (const llvm::StringRef path : llvm::split(*list, separator)) {
      if (path != order.unit.unit) parts.push_back(scans_.watchStampOf(path));
    }
  }
  return hashOf(parts);
}

const wire::Record* Records::find(const UnitOrder& order) {
  const std::string entry = entryOf(order);
  const auto holds = [&](const wire::Record& record) { return fingerprintOf(record) == record.fingerprint; };
  if (const auto known = known_.find(entry); known != known_.end() && holds(known->second)) return &known->second;
  std::optional<wire::Record> record = load<wire::Record>(entry);
  return record && holds(*record) ? &(known_[entry] = std::move(*record)) : nullptr;
}

const wire::Record& Records::keep(const UnitOrder& order, const UnitResult& result, bool isFromDisk) {
  const std::string entry = entryOf(order);
  wire::Record& record = known_[entry] = {result.findings, result.linkage, llvm::join(result.inputs, separator),
                                          llvm::join(result.libraryInputs, separator)};
  if (result.linkage.isPartial)
    record.libraryInputs += separator.str() + llvm::join(searchedFolders(order.unit, result.inputs), separator);
  record.fingerprint = fingerprintOf(record);
  // The folders do not tell of every missing header that appears.
  const bool mayPass = !order.unit.toolkit.found() || result.linkage.isPartial;
  if (isFromDisk && !mayPass && !cacheFolder_.empty()) store(entry, record);
  return record;
}

bool isOvertaken(const UnitResult& result, std::chrono::system_clock::time_point start) {
  const auto isWritten = [&](const std::string& path) { return isWrittenSince(path, start); };
  return llvm::any_of(result.inputs, isWritten) || llvm::any_of(result.libraryInputs, isWritten);
}

}  // namespace cudals
