// The sources of the whole project and how they include each other, for fixes whose effect reaches beyond one unit.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/project/command/command.h"
#include "analysis/project/settings.h"

namespace cudals {

/// Goes by the #include lines of every configuration, and errs on the side of too many edges.
class WorkspaceFiles {
 public:
  explicit WorkspaceFiles(const Job& job);

  /// False if the project is too large to read for a fix. Any file may then have unknown readers.
  [[nodiscard]] bool isComplete() const { return isComplete_; }
  [[nodiscard]] const std::set<std::string>& all() const { return files_; }

  /// The file itself, and those that include it directly or not.
  [[nodiscard]] std::set<std::string> readersOf(const std::string& file) const;
  /// All files that some unit reads together with this one.
  [[nodiscard]] std::set<std::string> companionsOf(const std::string& file) const;
  /// The units that the host compiler builds by itself, and that read the file.
  [[nodiscard]] std::vector<std::string> hostUnitsReading(const std::string& file) const;
  [[nodiscard]] bool isHostUnit(const std::string& file) const { return hostUnits_.contains(file); }
  /// The settings of the described CUDA units that read the file.
  [[nodiscard]] std::vector<const BuildSettings*> cudaUnitsReading(const std::string& file) const;
  /// The files that an #include in `includer` may mean. `spelled` has its quotes or brackets.
  [[nodiscard]] std::vector<std::string> resolve(llvm::StringRef spelled, const std::string& includer) const;

 private:
  using Edges = std::map<std::string, std::vector<std::string>>;

  void addFolder(const std::string& folder);
  void addFile(const std::string& file);
  void addCommand(const std::string& unit, const Command& command);
  void addEdge(const std::string& includer, const std::string& header, bool isForHostCompiler);

  std::multimap<std::string, std::string, std::less<>> byName_;
  std::set<std::string> files_;
  std::set<std::string> folders_;
  std::set<std::string> hostUnits_;
  std::map<std::string, BuildSettings> cudaUnits_;
  Edges includes_;
  Edges includers_;
  Edges hostIncluders_;
  std::size_t entries_ = 0;
  std::uint64_t bytes_ = 0;
  bool isComplete_ = true;
};

/// Whether a fix may change the file: it is neither read-only nor under `exclude` of its project file.
bool isEditable(const std::string& file);

/// Whether the user may write the file, and its permissions invite that. The superuser may write any.
bool isWritable(const std::string& file);

}  // namespace cudals
