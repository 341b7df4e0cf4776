#include "analysis/frontend/parse/absent_files.h"

#include <llvm/Support/Path.h>

#include "analysis/base/files.h"

namespace cudals {

AbsentFiles::AbsentFiles(const BuildSettings& settings)
    : ProxyFileSystem(llvm::vfs::getRealFileSystem()), folders_(settings.includeFolders()) {
  folders_.emplace_back(llvm::sys::path::parent_path(settings.unit));
}

llvm::ErrorOr<llvm::vfs::Status> AbsentFiles::status(const llvm::Twine& path) {
  llvm::ErrorOr<llvm::vfs::Status> found = ProxyFileSystem::status(path);
  note(path.str(), found.getError());
  return found;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> AbsentFiles::openFileForRead(const llvm::Twine& path) {
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> found = ProxyFileSystem::openFileForRead(path);
  note(path.str(), found.getError());
  return found;
}

std::set<std::string>& AbsentFiles::paths() {
  for (const auto& [link, stamp] : links_.stamps()) paths_.insert(link);
  return paths_;
}

void AbsentFiles::note(const std::string& path, std::error_code failure) {
  namespace paths = llvm::sys::path;
  links_.addThoseOn(path);
  if (!failure) return;
  const bool isOwn = llvm::any_of(folders_, [&](const std::string& folder) { return isInside(path, folder); });
  const std::string folder = paths::parent_path(path).str();
  // The standard headers are looked for in vain a thousand times, in a few folders that seldom change.
  const bool folderTells = !isOwn &&
                           llvm::is_contained(llvm::make_range(paths::begin(folder), paths::end(folder)), "include") &&
                           llvm::sys::fs::is_directory(folder) && !isLink(folder);
  paths_.insert(folderTells ? folder : path);
}

}  // namespace cudals
