#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/report.h"
#include "analysis/project/descriptions/descriptions.h"
#include "analysis/project/file_tree.h"
#include "analysis/project/include_graph.h"
#include "analysis/project/settings.h"

namespace cudals {

struct ProjectOptions {
  /// Real paths.
  std::vector<std::string> folders;
  /// Where compile_commands.json is. Empty to search for it.
  std::string buildFolder;
  /// nvcc flags that follow those of every command.
  std::vector<std::string> extraFlags;
  /// For a file with no command, `extraFlags` are all that nvcc is given. Beside a build description, that holds only
  /// for the files among `namedPaths`.
  bool flagsAreComplete = false;
  std::vector<std::string> namedPaths;
  /// Visual Studio's, in place of the project file's.
  std::string configuration;
  /// Those that a project file may name.
  std::vector<std::string> ruleIds;
  /// Listings of the workspace enter linked folders. A server's do not: it repeats them, and a link may lead anywhere.
  bool followsLinks = false;
};

/// The units that the first of their commands compiles as CUDA.
std::vector<std::string> cudaUnitsOf(const CompileDatabase& database);

/// Answers how a file is built, from the build descriptions on disk.
class Project {
 public:
  explicit Project(ProjectOptions options)
      : options_(std::move(options)), descriptions_(options_.buildFolder, options_.configuration, options_.ruleIds) {}

  /// The settings of the unit in which `file` is checked: the file itself, or a unit that includes it.
  /// Nothing for a file that has no part in CUDA code, or is excluded.
  std::optional<BuildSettings> unitFor(const std::string& file, const Texts& unsaved);

  /// The units below a folder that have a part in CUDA code: those of the build description, or without one every .cu
  /// file that no other includes. And the OpenCL files with kernels.
  std::vector<std::string> unitsBelow(const std::string& folder);

  /// These two take the first of a unit's commands.
  Command commandFor(const std::string& unit);
  BuildSettings settingsFor(const std::string& unit, IncludeGraph& graph);
  /// For one of the unit's commands in a database.
  BuildSettings settingsFor(const std::string& unit, const Command& listed, IncludeGraph& graph);
  /// For each of the database's commands under which the unit has a part in CUDA code.
  std::vector<BuildSettings> cudaSettingsIn(const CompileDatabase& database, const std::string& unit,
                                            IncludeGraph& graph);
  /// The nearest that lists the file, or else the nearest.
  const CompileDatabase& databaseFor(const std::string& file);
  [[nodiscard]] std::string workspaceFolderOf(const std::string& file) const;
  /// The path under which the workspace has a file. It differs from the real one behind a link that leads outside.
  [[nodiscard]] std::string placeOf(const std::string& file) const;
  const FileTree& treeOf(const std::string& folder);
  const std::vector<std::string>& pathsIn(const std::string& folder) { return treeOf(folder).paths; }
  bool isExcluded(const std::string& file);

  /// Forgets the build descriptions if one has changed, appeared or gone, and says whether it did.
  bool forgetIfChanged();
  /// To be called when files may have been added to the workspace.
  void forgetFileLists() { trees_.clear(); }

  [[nodiscard]] Descriptions& descriptions() { return descriptions_; }
  [[nodiscard]] const ProjectOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<std::string>& folders() const { return options_.folders; }

 private:
  [[nodiscard]] std::string folderOf(const std::string& file) const;
  /// With the flags of the environment and of the options.
  [[nodiscard]] Command completed(Command command) const;
  BuildSettings settingsFrom(const Command& command, const std::string& unit, IncludeGraph& graph);
  BuildSettings openClSettingsFor(const std::string& unit, IncludeGraph& graph);
  /// Whether a C++ file is built together with CUDA units, or shows signs of CUDA itself. Without `command`, its first
  /// counts.
  static bool takesPartInCuda(const BuildSettings& unit, const CompileDatabase& database, IncludeGraph& graph,
                              const Command* command = nullptr);
  std::optional<BuildSettings> includerOf(const std::string& header, const CompileDatabase& database,
                                          const Texts& unsaved, IncludeGraph& graph);

  ProjectOptions options_;
  Descriptions descriptions_;
  std::map<std::pair<std::string, std::string>, Toolkit> toolkits_;  // by configured folder and compiler
  std::map<std::string, std::vector<std::string>> libraries_;        // by host compiler
  std::map<std::string, FileTree> trees_;                            // by folder
  std::map<std::string, std::string, std::less<>> linksOutward_;     // by the real path that each leads to
};

}  // namespace cudals
