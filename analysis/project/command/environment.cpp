#include "analysis/project/command/environment.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include "analysis/base/files.h"

namespace cudals {
namespace {

using llvm::StringRef;

std::string valueOf(StringRef variable) { return llvm::sys::Process::GetEnv(variable).value_or(""); }

/// An empty item of the list stands for the working directory.
std::vector<std::string> foldersOf(StringRef variable, StringRef directory, Links& links) {
  const std::string list = valueOf(variable);
  std::vector<std::string> folders;
  if (list.empty()) return folders;
  for (const StringRef item : llvm::split(list, llvm::sys::EnvPathSeparator))
    folders.push_back(links.resolve(item.empty() ? "." : item, directory));
  return folders;
}

}  // namespace

void addFlagsOfEnvironment(Command& command) {
  const auto nvcc = llvm::find_if(command.words, [](StringRef word) { return word.contains("nvcc"); });
  if (nvcc == command.words.end()) return;
  // These come first, so that the command's own options overrule them.
  std::vector<std::string> leading;
  for (const auto& [variable, option] :
       {std::pair("NVCC_CCBIN", "-ccbin"), {"CUDAFE_FLAGS", "-Xcudafe"}, {"PTXAS_FLAGS", "-Xptxas"}}) {
    if (const std::string value = valueOf(variable); !value.empty()) leading.insert(leading.end(), {option, value});
  }
  llvm::append_range(leading, splitCommandLine(valueOf("NVCC_PREPEND_FLAGS")));
  command.words.insert(nvcc + 1, leading.begin(), leading.end());
  for (const char* variable : {"NVCC_APPEND_FLAGS", "INCLUDES", "SYSTEM_INCLUDES"})
    llvm::append_range(command.words, splitCommandLine(valueOf(variable)));
}

void addFoldersOfEnvironment(StringRef directory, BuildSettings& settings, Links& links) {
  const std::string asSystem = settings.isOpenCl ? "-isystem" : "-cxx-isystem";
  for (const std::string& folder : foldersOf("CPATH", directory, links)) {
    // nvcc searches its own toolkit first. Here that is a system folder, which any -I would go before.
    const bool hidesToolkit = settings.toolkit.found() && folder != "/usr/include" &&
                              llvm::sys::fs::exists(joinPath(folder, "cuda_runtime.h"));
    if (hidesToolkit) {
      settings.libraryFlags.push_back(asSystem + folder);
    } else {
      settings.languageFlags.push_back("-I" + folder);
    }
  }
  const bool isC = settings.isOpenCl || (!settings.isCuda && settings.unit.ends_with(".c"));
  for (const std::string& folder : foldersOf(isC ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH", directory, links))
    settings.libraryFlags.push_back(asSystem + folder);
}

}  // namespace cudals
