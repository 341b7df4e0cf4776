#pragma once

#include <deque>
#include <set>

#include <llvm/ADT/SetVector.h>

#include "analysis/project/project.h"
#include "server/cli/tally.h"
#include "server/workers/wire.h"

namespace cudals {

/// One file under one of its commands.
struct Target {
  BuildSettings unit;
  /// The files that were asked for and that it seems to include. They count as open.
  std::vector<std::string> headers;
  /// Otherwise it is parsed only for the sake of those headers.
  bool isAskedFor = false;
  /// It is taken for a unit only because no other has been seen to read it.
  bool isTentative = false;
  /// For a further command of the file, the language flags that the first lacks.
  std::string ownFlags;
};

/// Chooses the units that cover what `cudals check` is asked for, and accounts for each file that none covers.
///
/// An `#include` may be inactive or come from a macro, so only a parse tells whether a .cu file is part of another. The
/// caller parses the targets and calls `revise`, until that adds no more.
class Selection {
 public:
  using RecordOf = llvm::function_ref<const wire::Record&(const Target&)>;

  explicit Selection(Project& project) : project_(project), graph_(noTexts_) {}

  /// Returns whether the folder holds anything to check.
  bool addFolder(const std::string& folder);
  /// Returns why the file cannot be checked, if that is known already.
  std::optional<Omission> addFile(const std::string& file);

  [[nodiscard]] const std::deque<Target>& targets() const { return targets_; }
  /// Returns whether there are new targets to parse.
  bool revise(RecordOf recordOf);
  /// Holds after the last `revise`. Before the first, it has all that was asked for as left out.
  Tally tally();

 private:
  void findDatabasesAbove(const std::string& file);
  /// Those of all distinct commands that make it part of the CUDA code. Nothing if no command lists the file.
  std::optional<std::vector<BuildSettings>> listedSettings(const std::string& file);
  /// Adds a target for each of the settings of one unit. `file` is that unit, or something that it includes.
  void addTargets(const std::vector<BuildSettings>& commands, const std::string& file);
  void addIncluder(const BuildSettings& includer, const std::string& file);

  void dropFalseUnits(RecordOf recordOf);
  bool needsItsIncluder(const Target& target, const wire::Record& record);
  void noteWhatWasRead(RecordOf recordOf);
  bool addIncludersFromElsewhere(const std::set<std::string>& unread);
  bool addAsUnits(const std::set<std::string>& unread);

  Project& project_;
  Texts noTexts_;
  IncludeGraph graph_;
  llvm::SetVector<const CompileDatabase*> databases_;
  std::set<std::string> searchedFolders_;
  std::deque<Target> targets_;

  /// The files that are to be checked, in whichever unit.
  std::set<std::string> wanted_;
  /// The C and C++ files and headers of the folders, which count only if they hold CUDA.
  std::set<std::string> plain_;
  /// These count only if no target reads them.
  std::map<std::string, Omission> passedOver_;
  bool hasLookedElsewhere_ = false;

  /// What the targets have read, as the user's files and as libraries.
  std::set<std::string, std::less<>> read_;
  std::set<std::string, std::less<>> readAsSystem_;
  std::set<std::string> readInPart_;
  bool isParsed_ = false;
};

}  // namespace cudals
