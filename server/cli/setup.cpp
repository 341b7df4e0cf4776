#include "server/cli/setup.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/WithColor.h>

#include "analysis/base/files.h"
#include "server/cli/output.h"

namespace cudals {

ExitCode couldNotCheck(const std::string& cause) {
  llvm::WithColor::error(llvm::errs(), "cudals") << printable(cause) << '\n';
  return ExitCode::CouldNotCheck;
}

std::vector<std::string> workspaceFoldersFor(const std::vector<std::string>& paths) {
  std::vector<std::string> folders;
  const std::string current = realPath(".");
  for (const std::string& path : paths) {
    const std::string own = llvm::sys::fs::is_directory(path) ? path : llvm::sys::path::parent_path(path).str();
    const std::string& folder = isInside(path, current) && llvm::sys::path::has_relative_path(current) ? current : own;
    if (!llvm::is_contained(folders, folder)) folders.push_back(folder);
  }
  return folders;
}

bool reportProblems(Descriptions& descriptions) {
  const std::vector<std::string> problems = descriptions.takeProblems();
  for (const std::string& problem : problems) couldNotCheck(problem);
  const std::vector<Finding> mistakes = descriptions.mistakes();
  printFindings(mistakes, OutputFormat::Text, llvm::errs());
  return problems.empty() && mistakes.empty();
}

}  // namespace cudals
