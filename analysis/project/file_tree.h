#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace cudals {

/// The files and folders below `folder`, to a depth, sorted. Hidden ones and CMake's own are passed over.
std::vector<std::string> pathsBelow(const std::string& folder, int depth = 32);

/// All that lies below a folder, at any depth.
struct FileTree {
  /// The files and folders, sorted. Those behind a link have the link in their path.
  std::vector<std::string> paths;
  /// The links that were followed, by the real path that each leads to.
  std::map<std::string, std::string> links;
  /// What `pathsBelow` passes over. It is not among `paths`.
  std::vector<std::string> hidden;
  std::vector<std::string> unreadable;
  /// The links to folders that were refused, or that lead above the top.
  std::vector<std::string> unfollowed;
};

/// `top` is a real path. No folder is listed twice, whichever links lead to it.
FileTree treeBelow(const std::string& top, llvm::function_ref<bool(const std::string&)> mayFollow);

/// For a path that was written on Windows, where case does not count.
std::string inCaseOfDisk(const std::string& path);

/// Whether the name is that of a C, C++ or CUDA source, and not of a header.
bool isCOrCpp(llvm::StringRef file);
bool isHeader(llvm::StringRef file);

/// How many folders, from the root down, two paths have in common.
std::size_t sharedFolders(llvm::StringRef a, llvm::StringRef b);

/// Orders `files` so that those nearest to `file` in the tree come first.
void sortByNearness(std::vector<std::string>& files, llvm::StringRef file);

}  // namespace cudals
