// Files are known by their real paths, which say nothing of the symbolic links that led there. A result that is kept
// has to watch those links too.
#pragma once

#include <map>
#include <string>

#include <llvm/ADT/StringSet.h>

namespace cudals {

bool isLink(const std::string& path);

/// For a link, where it leads. For anything else, its `fileStamp`.
std::string watchStamp(const std::string& path);

/// Collects the links on the way to files and folders.
class Links {
 public:
  /// `path` need not exist. A relative one starts at `base`, or else at the current folder.
  void addThoseOn(llvm::StringRef path, llvm::StringRef base = {});
  /// The `realPath`, with the links on the way added.
  std::string resolve(llvm::StringRef path, llvm::StringRef base = {});

  /// The `watchStamp` that each link had when it was added.
  [[nodiscard]] const std::map<std::string, std::string>& stamps() const { return stamps_; }
  [[nodiscard]] bool haveChanged() const;

 private:
  llvm::StringSet<> seen_;
  std::map<std::string, std::string> stamps_;
};

}  // namespace cudals
