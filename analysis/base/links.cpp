#include "analysis/base/links.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"

namespace cudals {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;

/// The real path of its folder, and its own name.
std::string unfollowed(llvm::StringRef path) {
  return joinPath(realPath(paths::parent_path(path)), paths::filename(path));
}

}  // namespace

bool isLink(const std::string& path) {
  if (paths::is_style_posix(paths::Style::native)) return fs::is_symlink_file(path);
  // On Windows, LLVM's status shows neither links nor junctions.
  return paths::has_relative_path(path) && !llvm::is_contained({".", ".."}, paths::filename(path)) &&
         !llvm::StringRef(realPath(path)).equals_insensitive(unfollowed(path));
}

std::string watchStamp(const std::string& path) { return isLink(path) ? "-> " + realPath(path) : fileStamp(path); }

void Links::addThoseOn(llvm::StringRef path, llvm::StringRef base) {
  llvm::SmallString<256> absolute(path);
  if (!base.empty()) paths::make_absolute(base, absolute);
  if (fs::make_absolute(absolute)) return;
  for (llvm::StringRef step = absolute; !step.empty() && seen_.insert(step).second; step = paths::parent_path(step)) {
    if (isLink(step.str())) stamps_.try_emplace(unfollowed(step), watchStamp(step.str()));
  }
}

std::string Links::resolve(llvm::StringRef path, llvm::StringRef base) {
  addThoseOn(path, base);
  return realPath(path, base);
}

bool Links::haveChanged() const {
  return llvm::any_of(stamps_, [](const auto& link) { return watchStamp(link.first) != link.second; });
}

}  // namespace cudals
