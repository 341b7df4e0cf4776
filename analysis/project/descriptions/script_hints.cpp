#include "analysis/project/descriptions/script_hints.h"

#include <array>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"

namespace cudals {
namespace {

using llvm::StringRef;

void readLine(StringRef line, StringRef folder, ScriptHints& hints) {
  // PyTorch builds its extensions with it.
  hints.relaxedConstexpr |= line.contains("relaxed-constexpr") || line.contains("CUDAExtension");
  hints.isCpp20 |= line.contains("c++20") || line.contains("CUDA_STANDARD 20") || line.contains("cuda_std_20");
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(line, words, " \t\r\"',");
  for (StringRef word : words) {
    if (word.contains('$')) continue;
    if (word.consume_front("-D")) {
      if (word.contains('=')) hints.macros.push_back(word.rtrim(")").str());
    } else if (word.consume_front("-I") && !word.empty() && llvm::sys::fs::is_directory(realPath(word, folder))) {
      hints.includeFolders.push_back(realPath(word, folder));
    }
  }
}

}  // namespace

ScriptHints readScriptHints(StringRef folder, StringRef top) {
  ScriptHints hints;
  for (StringRef place = folder; isInside(place, top); place = llvm::sys::path::parent_path(place)) {
    for (const char* name : {"Makefile", "makefile", "CMakeLists.txt", "meson.build", "setup.py", "build.sh"}) {
      const std::string text = readFile(joinPath(place, name)).value_or("");
      for (const StringRef line : llvm::split(text, '\n')) readLine(line.split('#').first, place, hints);
    }
  }
  return hints;
}

}  // namespace cudals
