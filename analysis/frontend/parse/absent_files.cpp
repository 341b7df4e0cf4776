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
  note(path, found.getError());
  return found;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> AbsentFiles::openFileForRead(const llvm::Twine& path) {
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> found = ProxyFileSystem::openFileForRead(path);
  note(path, found.getError());
  return found;
}

void AbsentFiles::note(const llvm::Twine& path, std::error_code failure) {
  if (failure != std::errc::no_such_file_or_directory) return;
  std::string absent = path.str();
  if (llvm::any_of(folders_, [&](const std::string& folder) { return isInside(absent, folder); }))
    paths_.insert(std::move(absent));
}

}  // namespace cudals
