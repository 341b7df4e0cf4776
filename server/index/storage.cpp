#include "server/index/storage.h"

#include <llvm/Support/Path.h>

#include "analysis/base/cache.h"
#include "analysis/base/files.h"

namespace cudals {

void store(const std::string& entry, const wire::Stored& value) {
  const std::string bytes = wire::encode(value);
  storeInCache(entry, digestOf(bytes) + ' ' + bytes);
}

std::optional<wire::Stored> loadAny(const std::string& entry) {
  const std::string stored = llvm::sys::path::is_absolute(entry) ? readFile(entry).value_or("") : "";
  const auto [digest, bytes] = llvm::StringRef(stored).split(' ');
  return digest == digestOf(bytes) ? wire::decodeStored(bytes) : std::nullopt;
}

}  // namespace cudals
