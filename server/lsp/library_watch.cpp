#include "server/lsp/library_watch.h"

#include <llvm/Support/Path.h>

#include "analysis/base/links.h"

namespace cudals {

void LibraryWatch::add(const std::string& path) {
  const std::string folder = llvm::sys::path::parent_path(path).str();
  if (absent_.contains(folder) && absent_[folder].paths.contains(path)) return;
  if (isLink(path)) {
    links_.try_emplace(path, watchStamp(path));
  } else if (stamps_.contains(path)) {
    return;
  } else if (std::string stamp = fileStamp(path); !stamp.empty()) {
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
  for (auto link = links_.begin(); link != links_.end();) {
    const bool isRetargeted = watchStamp(link->first) != link->second;
    hasChanged |= isRetargeted;
    // The next parse adds it again, if it is still a link.
    link = isRetargeted ? links_.erase(link) : std::next(link);
  }
  return hasChanged;
}

}  // namespace cudals
