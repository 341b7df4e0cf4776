// The folder of results that are kept between runs. It can be deleted at any time.
#pragma once

#include <string>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace cudals {

/// The cache's place for this user.
std::string defaultCacheFolder();

std::uint32_t numberFromEnvironment(llvm::StringRef variable, std::uint32_t otherwise);

/// A size that the user may set in MiB.
std::uint64_t bytesFromEnvironment(llvm::StringRef variable, std::uint32_t defaultMegabytes);

/// The file for a key. Another build of cudals has other files.
std::string cacheEntry(llvm::StringRef folder, llvm::ArrayRef<std::string> key);

/// Returns whether it could be written. The entries that were used longest ago make room for it.
bool storeInCache(const std::string& entry, llvm::StringRef bytes);

}  // namespace cudals
