#include "server/lsp/library_watch.h"

#include <llvm/Support/Path.h>

namespace cudals {

void LibraryWatch::add(const std::string& path) {
  const std::string folder = llvm::sys::path::parent_path(path).str();
  if (stamps_.contains(path) || (absent_.contains(folder) && absent_[folder].paths.contains(path))) return;
  if (std::string stamp = fileStamp(path); !stamp.empty()) {
    stamps_[path] = std::move(stamp);
  } else {
    absent_[folder].paths.insert(path);
  }
}

bool LibraryWatch::takeChange(const Texts& open) {
  bool hasChanged = false;
  for (auto& [folder, absent] : absent_) {
    if (const std::string now = fileStamp(folder); std::exchange(absent.folderStamp, now) == now) continue;
    hasChanged |= std::erase_if(absent.paths, [&](const std::string& path) { return !fileStamp(path).empty(); }) != 0;
  }
  for (auto& [path, stamp] : stamps_) {
    const std::string now = fileStamp(path);
    hasChanged |= std::exchange(stamp, now) != now && !open.contains(path);
  }
  return hasChanged;
}

}  // namespace cudals
