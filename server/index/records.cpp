#include "server/index/records.h"

#include <span>

#include <llvm/Support/xxhash.h>

#include "analysis/cache.h"
#include "analysis/files.h"

namespace cudals {
namespace {

constexpr llvm::StringRef separator("\0", 1);

std::string withChecksum(llvm::StringRef bytes) { return std::to_string(llvm::xxh3_64bits(bytes)) + ' ' + bytes.str(); }

}  // namespace

std::string Records::entryOf(const UnitOrder& order) const {
  std::vector<std::string> key = order.headers;
  key.push_back(wire::encode(Job{.settings = order.unit, .workspaceFolders = workspaceFolders_}));
  key.push_back(wire::encode(wire::Update{.linkFaults = order.faults}));
  return cacheEntry(cacheFolder_, key) + ".unit";
}

std::uint64_t Records::fingerprintOf(const wire::Record& record) {
  std::vector<std::uint64_t> parts;
  for (const llvm::StringRef file : llvm::split(record.inputs, separator)) parts.push_back(scans_.digestOf(file));
  for (const llvm::StringRef file : llvm::split(record.libraryInputs, separator)) parts.push_back(scans_.stampOf(file));
  return llvm::xxh3_64bits(llvm::StringRef(reinterpret_cast<const char*>(parts.data()), std::span(parts).size_bytes()));
}

const wire::Record* Records::find(const UnitOrder& order) {
  const std::string entry = entryOf(order);
  const auto holds = [&](const wire::Record& record) { return fingerprintOf(record) == record.fingerprint; };
  if (const auto known = known_.find(entry); known != known_.end() && holds(known->second)) return &known->second;
  const std::string stored = cacheFolder_.empty() ? "" : readFile(entry).value_or("");
  const llvm::StringRef bytes = llvm::StringRef(stored).split(' ').second;
  std::optional<wire::Record> record = withChecksum(bytes) == stored ? wire::decodeRecord(bytes) : std::nullopt;
  return record && holds(*record) ? &(known_[entry] = std::move(*record)) : nullptr;
}

const wire::Record& Records::keep(const UnitOrder& order, const UnitResult& result, bool isFromDisk) {
  const std::string entry = entryOf(order);
  wire::Record& record = known_[entry] = {result.findings, result.linkage, llvm::join(result.inputs, separator),
                                          llvm::join(result.libraryInputs, separator)};
  record.fingerprint = fingerprintOf(record);
  // Nothing would tell when a missing header appears.
  const bool mayPass = !order.unit.toolkit.found() || result.linkage.isPartial;
  if (isFromDisk && !mayPass && !cacheFolder_.empty()) storeInCache(entry, withChecksum(wire::encode(record)));
  return record;
}

bool isOvertaken(const UnitResult& result, std::chrono::system_clock::time_point start) {
  return llvm::any_of(result.inputs, [&](const std::string& file) { return isWrittenSince(file, start); });
}

}  // namespace cudals
