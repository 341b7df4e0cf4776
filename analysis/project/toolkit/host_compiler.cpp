#include "analysis/project/toolkit/host_compiler.h"

#include <array>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/VersionTuple.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/file_tree.h"

namespace cudals {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;
using llvm::StringRef;

std::vector<std::string> standardLibraryFlags(const std::string& compiler) {
  std::string named = compiler.empty() ? "gcc" : compiler;
  if (fs::is_directory(compiler)) named = joinPath(compiler, "gcc");
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(named);
  if (!found || !fs::exists(*found)) return {};
  // As in /usr/bin/x86_64-linux-gnu-g++-12, or PREFIX/bin/x86_64-conda-linux-gnu-c++.
  const std::string program = realPath(*found);
  const StringRef name = paths::filename(program);
  const std::string prefix = paths::parent_path(paths::parent_path(program)).str();
  unsigned wanted = 0;
  name.rsplit('-').second.consumeInteger(10, wanted);

  std::vector<std::string> flags;
  llvm::VersionTuple newest;
  for (const std::string& folder : pathsBelow(joinPath(prefix, "lib/gcc"), 2)) {
    const StringRef triple = paths::filename(paths::parent_path(folder));
    llvm::VersionTuple version;
    if (!name.starts_with(triple) || version.tryParse(paths::filename(folder)) || version < newest ||
        (wanted != 0 && version.getMajor() != wanted))
      continue;
    const std::string release = paths::filename(folder).str();
    const std::array headers = {joinPath(folder, "include/c++"), compose("{0}/include/c++/{1}", prefix, release),
                                compose("{0}/{1}/include/c++/{2}", prefix, triple, release)};
    if (llvm::none_of(headers, [](const std::string& each) { return fs::exists(each); })) continue;
    newest = version;
    flags = {"--gcc-install-dir=" + folder};
    if (const std::string root = joinPath(joinPath(prefix, triple), "sysroot"); fs::exists(root))
      flags.push_back("--sysroot=" + root);
  }
  return flags;
}

}  // namespace cudals
