#include "analysis/project/file_tree.h"

#include <deque>
#include <set>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/links.h"
#include "analysis/base/text.h"

namespace cudals {

using llvm::StringRef;

namespace {

namespace fs = llvm::sys::fs;

bool isHidden(StringRef path) {
  const StringRef name = llvm::sys::path::filename(path);
  return name.starts_with(".") || name == "CMakeFiles";
}

class TreeWalk {
 public:
  /// Links come last, so that a folder is listed under its own path if it has one here.
  FileTree run(const std::string& top, llvm::function_ref<bool(const std::string&)> mayFollow) {
    list(top, top);
    for (; !links_.empty(); links_.pop_front()) {
      const std::string& link = links_.front();
      const std::string real = realPath(link);
      if (listed_.contains(real)) continue;
      const bool isFolder = fs::is_directory(real);
      if (isFolder && (isInside(top, real) || !mayFollow(link))) {
        tree_.unfollowed.push_back(link);
        continue;
      }
      tree_.links.emplace(real, link);
      if (isFolder) list(link, real);
    }
    llvm::sort(tree_.paths);
    return std::move(tree_);
  }

 private:
  void list(const std::string& folder, const std::string& real) {
    if (!listed_.insert(real).second) return;
    std::vector<std::pair<std::string, fs::file_type>> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; !error && entry != end;
         entry.increment(error))
      entries.emplace_back(entry->path(), entry->type());
    if (error) tree_.unreadable.push_back(folder);
    llvm::sort(entries);
    for (const auto& [path, type] : entries) {
      (isHidden(path) ? tree_.hidden : tree_.paths).push_back(path);
      if (isHidden(path) || type == fs::file_type::regular_file) continue;
      if (isLink(path)) {
        links_.push_back(path);
      } else if (type == fs::file_type::directory_file) {
        list(path, joinPath(real, llvm::sys::path::filename(path)));
      }
    }
  }

  FileTree tree_;
  std::deque<std::string> links_;
  std::set<std::string> listed_;
};

}  // namespace

FileTree treeBelow(const std::string& top, llvm::function_ref<bool(const std::string&)> mayFollow) {
  return TreeWalk().run(top, mayFollow);
}

std::vector<std::string> pathsBelow(const std::string& folder, int depth) {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; entry != end;
       entry.increment(error)) {
    const bool isPassedOver = isHidden(entry->path());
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
