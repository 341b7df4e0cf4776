#include "server/cli/folder_survey.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/project/open_cl.h"

namespace cudals {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;
using llvm::StringRef;

bool hasKernelEnding(StringRef file) {
  return llvm::is_contained({".cu", ".cuh", ".cl"}, paths::extension(file).lower());
}

/// The folders that a build tool or package manager has made. Their unlisted sources are probes, and parts of
/// libraries.
std::vector<std::string> buildFoldersIn(const FileTree& tree, StringRef top) {
  std::vector<std::string> folders;
  for (const StringRef path : tree.paths) {
    const StringRef folder = paths::parent_path(path);
    const auto holds = [&](StringRef name) { return std::ranges::binary_search(tree.paths, joinPath(folder, name)); };
    const StringRef name = paths::filename(path);
    if (folder != top && ((name == "CMakeCache.txt" && !holds("CMakeLists.txt")) ||
                          llvm::is_contained({"meson-private", "pyvenv.cfg", "conda-meta"}, name)))
      folders.push_back(folder.str());
  }
  return folders;
}

/// A large folder, such as a Python environment, is named as a whole rather than searched.
std::vector<std::string> kernelFilesIn(const std::string& hidden) {
  constexpr unsigned mostEntries = 500;
  std::vector<std::string> files;
  if (llvm::is_contained({".git", ".hg", ".svn", ".jj", "CMakeFiles"}, paths::filename(hidden))) return files;
  if (hasKernelEnding(hidden)) files.push_back(hidden);
  std::error_code error;
  unsigned entries = 0;
  for (fs::recursive_directory_iterator entry(hidden, error, /*follow_symlinks=*/false), end; entry != end;
       entry.increment(error)) {
    if (++entries > mostEntries) return {hidden};
    if (hasKernelEnding(entry->path())) files.push_back(entry->path());
  }
  return files;
}

/// Nothing for a file that can be a unit.
std::optional<Omission> omissionOf(const std::string& file) {
  const StringRef ending = paths::extension(file);
  if (!fs::is_regular_file(file)) return fs::exists(file) ? Omission::Unreadable : Omission::Missing;
  if (ending.equals_insensitive(".cuh")) return Omission::NotIncluded;
  if (ending.lower() != ending) return Omission::UpperCase;
  return ending == ".cl" && !holdsOpenClKernel(file) ? std::optional(Omission::NoKernel) : std::nullopt;
}

}  // namespace

FolderSurvey surveyFolder(Project& project, const std::string& folder) {
  const FileTree& tree = project.treeOf(folder);
  const std::vector<std::string> buildFolders = buildFoldersIn(tree, folder);
  const auto omissionByPlace = [&](const std::string& path) -> std::optional<Omission> {
    if (project.isExcluded(path)) return Omission::Excluded;
    const bool isBuilt = llvm::any_of(buildFolders, [&](const std::string& each) { return isInside(path, each); });
    return isBuilt ? std::optional(Omission::InBuildFolder) : std::nullopt;
  };
  FolderSurvey survey;
  const auto passOver = [&](const std::string& path, Omission reason) {
    survey.passedOver.emplace(path, omissionByPlace(path).value_or(reason));
  };
  for (const std::string& path : tree.paths) {
    if (!hasKernelEnding(path) && !isCOrCpp(path) && !isHeader(path)) continue;
    const std::string file = tree.links.empty() ? path : realPath(path);
    std::optional<Omission> reason = omissionByPlace(path);
    if (!reason && file != path) reason = omissionByPlace(file);
    if (!hasKernelEnding(path)) {
      if (!reason) survey.plain.insert(file);
    } else if (fs::is_directory(file)) {
      continue;
    } else if (reason = reason ? reason : omissionOf(file); reason) {
      survey.passedOver.emplace(file, *reason);
    } else {
      (file.ends_with(".cl") ? survey.openCl : survey.sources).insert(file);
    }
  }
  for (const std::string& hidden : tree.hidden) {
    for (const std::string& path : kernelFilesIn(hidden)) passOver(realPath(path), Omission::Hidden);
  }
  for (const std::string& path : tree.unreadable) passOver(path, Omission::Unreadable);
  for (const std::string& link : tree.unfollowed)
    passOver(link, isInside(folder, realPath(link)) ? Omission::LinksUpward : Omission::InBuildFolder);
  return survey;
}

}  // namespace cudals
