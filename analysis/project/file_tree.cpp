#include "analysis/project/file_tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"

namespace cudals {

using llvm::StringRef;

std::vector<std::string> pathsBelow(const std::string& folder, int depth) {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; entry != end;
       entry.increment(error)) {
    const StringRef name = llvm::sys::path::filename(entry->path());
    const bool isPassedOver = name.starts_with(".") || name == "CMakeFiles";
    if (isPassedOver || entry.level() + 1 >= depth) entry.no_push();
    if (!isPassedOver) paths.push_back(entry->path());
  }
  llvm::sort(paths);
  return paths;
}

std::string inCaseOfDisk(const std::string& path) {
  const llvm::StringRef parent = llvm::sys::path::parent_path(path);
  if (parent.empty() || llvm::sys::fs::exists(path)) return path;
  const std::string folder = inCaseOfDisk(parent.str());
  std::string wanted = joinPath(folder, llvm::sys::path::filename(path));
  if (llvm::sys::fs::exists(wanted)) return wanted;
  for (const std::string& entry : pathsBelow(folder, 1)) {
    if (llvm::StringRef(entry).equals_insensitive(wanted)) return realPath(entry);
  }
  return wanted;
}

bool isHeader(llvm::StringRef file) {
  return llvm::is_contained({".h", ".cuh", ".hpp", ".hh", ".hxx", ".inc", ".inl"},
                            llvm::sys::path::extension(file).lower());
}

bool isCOrCpp(StringRef file) {
  return llvm::is_contained({".cu", ".c", ".cc", ".cpp", ".cxx", ".c++"}, llvm::sys::path::extension(file));
}

std::size_t sharedFolders(StringRef a, StringRef b) {
  return llvm::count_if(a.take_front(commonHead(a, b)), [](char c) { return llvm::sys::path::is_separator(c); });
}

void sortByNearness(std::vector<std::string>& files, StringRef file) {
  llvm::stable_sort(files, [&](StringRef a, StringRef b) { return commonHead(file, a) > commonHead(file, b); });
}

}  // namespace cudals
