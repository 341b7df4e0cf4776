#include "analysis/project/open_cl.h"

#include <set>

#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/file_tree.h"

namespace cudals {

namespace paths = llvm::sys::path;
using llvm::StringRef;

std::vector<std::string> namesSuppliedTo(const std::string& unit, llvm::ArrayRef<std::string> workspaceFiles) {
  constexpr std::size_t mostFiles = 300;
  std::vector<std::string> files;
  llvm::copy_if(workspaceFiles, std::back_inserter(files), [&](const std::string& file) {
    return file != unit &&
           (isCOrCpp(file) || isHeader(file) || llvm::is_contained({".cl", ".py"}, paths::extension(file)));
  });
  sortByNearness(files, unit);
  std::set<std::string> names;
  for (const std::string& file : llvm::ArrayRef(files).take_front(mostFiles)) {
    const std::string text = readFile(file).value_or("");
    const bool mayBeJoined =
        paths::parent_path(file) == paths::parent_path(unit) && (file.ends_with(".cl") || file.ends_with(".h"));
    if (mayBeJoined) {
      const std::string outer = withoutBodies(text);
      for (const StringRef word : wordsOf(outer)) names.emplace(word);
    }
    for (const StringRef lead : {"-D", "\"#define", "\"typedef"}) {
      for (const StringRef rest : llvm::drop_begin(llvm::split(text, lead))) {
        for (const StringRef word : wordsOf(rest.take_until([](char c) { return c == '=' || c == '"' || c == '\n'; })))
          names.emplace(word);
      }
    }
  }
  return {names.begin(), names.end()};
}

bool holdsOpenClKernel(const std::string& file) { return StringRef(readFile(file).value_or("")).contains("kernel"); }

}  // namespace cudals
