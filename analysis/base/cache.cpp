#include "analysis/base/cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "analysis/base/files.h"

namespace cudals {
namespace {

constexpr std::uint64_t megabyte = std::uint64_t{1} << 20U;

std::uint64_t limitBytes() { return bytesFromEnvironment("CUDALS_CACHE_MB", 2048); }

}  // namespace

std::uint32_t numberFromEnvironment(llvm::StringRef variable, std::uint32_t otherwise) {
  std::uint32_t number = 0;
  return llvm::to_integer(llvm::sys::Process::GetEnv(variable).value_or(""), number, 10) ? number : otherwise;
}

std::uint64_t bytesFromEnvironment(llvm::StringRef variable, std::uint32_t defaultMegabytes) {
  return numberFromEnvironment(variable, defaultMegabytes) * megabyte;
}

std::string defaultCacheFolder() {
  llvm::SmallString<128> folder;
  return llvm::sys::path::cache_directory(folder) ? joinPath(folder, "cudals") : "";
}

std::string cacheEntry(llvm::StringRef folder, llvm::ArrayRef<std::string> key) {
  static const std::string program = fileStamp(llvm::sys::fs::getMainExecutable("cudals", nullptr));
  const std::string joined = program + '\0' + llvm::join(key, llvm::StringRef("\0", 1));
  // LLVM's pruning touches only files whose names start like this.
  return joinPath(folder, "llvmcache-" + llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(joined))));
}

bool storeInCache(const std::string& entry, llvm::StringRef bytes) {
  const llvm::StringRef folder = llvm::sys::path::parent_path(entry);
  if (bytes.size() >= limitBytes() || llvm::sys::fs::create_directories(folder, true, llvm::sys::fs::owner_all))
    return false;
  llvm::CachePruningPolicy policy;
  // Pruning lists the whole folder, which a small entry is not worth.
  policy.Interval = std::chrono::seconds(bytes.size() < megabyte ? 60 : 0);
  policy.MaxSizeBytes = limitBytes() - bytes.size();
  llvm::pruneCache(folder, policy);
  return !llvm::errorToBool(replaceFile(entry, bytes));
}

}  // namespace cudals
