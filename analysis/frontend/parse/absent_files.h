#pragma once

#include <set>
#include <string>

#include <llvm/Support/VirtualFileSystem.h>

#include "analysis/base/links.h"
#include "analysis/project/settings.h"

namespace cudals {

/// The disk, which notes what decides the headers that Clang finds. A header that appears where Clang has looked in
/// vain, or a link that is retargeted, changes the unit although no file that it read has changed.
class AbsentFiles final : public llvm::vfs::ProxyFileSystem {
 public:
  explicit AbsentFiles(const BuildSettings& settings);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

  /// The absent paths, the libraries' folders that lack a header, and the links. Each has to keep its `watchStamp`.
  [[nodiscard]] std::set<std::string>& paths();

 private:
  void note(const std::string& path, std::error_code failure);

  /// The build's own, in which files come and go.
  std::vector<std::string> folders_;
  Links links_;
  std::set<std::string> paths_;
};

}  // namespace cudals
