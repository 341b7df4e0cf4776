#pragma once

#include <set>
#include <string>

#include <llvm/Support/VirtualFileSystem.h>

#include "analysis/project/settings.h"

namespace cudals {

/// The disk, which notes where Clang has looked in vain in the build's own folders. A header that appears there, as on
/// another branch, changes the unit although no file that it read has changed.
class AbsentFiles final : public llvm::vfs::ProxyFileSystem {
 public:
  explicit AbsentFiles(const BuildSettings& settings);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

  [[nodiscard]] std::set<std::string>& paths() { return paths_; }

 private:
  void note(const llvm::Twine& path, std::error_code failure);

  std::vector<std::string> folders_;
  std::set<std::string> paths_;
};

}  // namespace cudals
