#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/build/compile_database.h"
#include "analysis/build/settings.h"
#include "analysis/report.h"

namespace cudals {

struct ProjectOptions {
  /// Real paths.
  std::vector<std::string> folders;
  /// Where compile_commands.json is. Empty to search for it.
  std::string buildFolder;
  /// nvcc flags that follow those of every command.
  std::vector<std::string> extraFlags;
  /// For a file with no command, `extraFlags` are all that nvcc is given.
  bool flagsAreComplete = false;
};

/// Answers how a file is built, from the build descriptions on disk.
class Project {
 public:
  explicit Project(ProjectOptions options) : options_(std::move(options)) {}

  /// The settings of the unit in which `file` is checked: the file itself, or a unit that includes it.
  /// Nothing for a file that has no part in CUDA code.
  std::optional<BuildSettings> unitFor(const std::string& file, const Texts& unsaved);

  /// The CUDA units below a folder: those of the build description, or without one every .cu file that no other
  /// includes.
  std::vector<std::string> unitsBelow(const std::string& folder);

  /// Forgets the build descriptions if one has changed, appeared or gone, and says whether it did.
  bool forgetIfChanged();

  /// What was wrong with the build descriptions read since the last call.
  std::vector<std::string> takeProblems() { return std::exchange(problems_, {}); }

  [[nodiscard]] const std::vector<std::string>& folders() const { return options_.folders; }

 private:
  const CompileDatabase& databaseFor(llvm::StringRef folder);
  const CompileDatabase* databaseIn(const std::string& folder);
  std::string locateDatabase(const std::string& folder) const;
  BuildSettings settingsFor(const std::string& unit, const CompileDatabase& database);
  std::optional<BuildSettings> includerOf(const std::string& header, const CompileDatabase& database,
                                          const Texts& unsaved);
  [[nodiscard]] std::string workspaceFolderOf(const std::string& file) const;

  struct Description {
    std::string path;  // empty where the folder has none
    std::string stamp;
    CompileDatabase database;
  };

  ProjectOptions options_;
  std::map<std::string, Description> descriptions_;  // by the folder searched
  std::map<std::string, Toolkit> toolkits_;          // by compiler
  std::vector<std::string> problems_;
};

}  // namespace cudals
