#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/project/descriptions/compile_database.h"
#include "analysis/project/descriptions/project_file.h"

namespace cudals {

/// Finds and reads the files that describe a build, each once, and knows when that is out of date.
class Descriptions {
 public:
  Descriptions(std::string buildFolder, std::string configuration, std::vector<std::string> ruleIds)
      : buildFolder_(std::move(buildFolder)), configuration_(std::move(configuration)), ruleIds_(std::move(ruleIds)) {}

  // Each of these looks in `folder` and then in those above it.

  /// From compile_commands.json, or else from Visual Studio's projects, which are looked for only below `top`.
  const CompileDatabase& databaseFor(llvm::StringRef folder, llvm::StringRef top);
  /// From compile_flags.txt.
  std::optional<Command> flagsFileFor(llvm::StringRef folder);
  const ProjectFile& projectFileFor(llvm::StringRef folder);

  /// Counts a file among the descriptions. Returns whether it exists.
  bool watch(const std::string& file);
  /// The links that the paths of the descriptions lead through. Retargeting one counts as a change.
  [[nodiscard]] Links& links() { return links_; }
  bool forgetIfChanged();

  /// What was wrong with the build descriptions read since the last call.
  std::vector<std::string> takeProblems() { return std::exchange(problems_, {}); }
  /// The mistakes in the project files read so far.
  [[nodiscard]] std::vector<Finding> mistakes() const;

 private:
  const CompileDatabase* compileCommandsIn(const std::string& folder);
  const CompileDatabase* visualStudioIn(const std::string& folder);
  /// Empty if neither the folder nor one above it has such a file.
  std::string nearest(llvm::StringRef folder, llvm::StringRef name);

  std::string buildFolder_;
  std::string configuration_;
  std::vector<std::string> ruleIds_;
  /// By the folder that was searched.
  std::map<std::string, std::optional<CompileDatabase>> compileCommands_;
  std::map<std::string, std::optional<CompileDatabase>> visualStudio_;
  std::map<std::string, ProjectFile> projectFiles_;
  std::map<std::string, std::string> stamps_;
  Links links_;
  std::vector<std::string> problems_;
};

}  // namespace cudals
