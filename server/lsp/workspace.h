#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <boost/asio/io_context.hpp>

#include "analysis/project/project.h"
#include "server/lsp/linking.h"
#include "server/workers/precompiler.h"
#include "server/workers/unit_checker.h"

namespace cudals {

/// A finding as one open file shows it.
struct ShownFinding {
  Finding finding;
  /// Its own range, or for a finding in a header that is not open, the place that leads there.
  Range shownAt;
  std::string unit;

  bool operator==(const ShownFinding&) const = default;
};

/// The open texts, and the units that are kept checked for their sake. Files are named by their real paths.
class Workspace {
 public:
  Workspace(boost::asio::io_context& loop, ProjectOptions options, std::function<void()> onReport);

  void open(const std::string& file, std::shared_ptr<const std::string> text);
  void change(const std::string& file, std::shared_ptr<const std::string> text);
  void close(const std::string& file);
  /// The unit in which an open file is checked, if any, told of all changes and ready for questions.
  UnitChecker* use(const std::string& file);
  /// Puts off no work that the file's complete result needs.
  void hasten(const std::string& file);
  /// Checks again whatever depends on a build description or header that has changed on disk.
  void noticeChangesOnDisk();
  /// The quick part of that: just the files that the units read.
  void noticeChangedInputs();
  /// All of it, and also for a unit with a header that was missing.
  void noticeNewFiles();

  /// To be called at a steady pace. While the user rests, work that was put off is done, and the index grows.
  void useSpareTime();
  /// Once the user rests: whether an open file may read differently, for a change that was not to its own text.
  bool takeChangeFromElsewhere() { return isUserResting() && std::exchange(isChangedFromElsewhere_, false); }
  [[nodiscard]] Index& index() { return linking_.index(); }

  [[nodiscard]] const std::vector<std::string>& folders() const { return project_.folders(); }
  [[nodiscard]] const Texts& texts() const { return texts_; }
  [[nodiscard]] std::vector<std::string> takeProblems() { return project_.descriptions().takeProblems(); }
  [[nodiscard]] std::vector<Finding> projectFileMistakes() { return project_.descriptions().mistakes(); }
  [[nodiscard]] bool lacksToolkit() const;

  /// Whether there is something to say about the current text, and whether all has been said.
  [[nodiscard]] bool hasReported(const std::string& file) const;
  [[nodiscard]] bool isComplete(const std::string& file) const;
  [[nodiscard]] std::vector<ShownFinding> findingsIn(const std::string& file) const;
  /// The unit in which an open file is checked, if any.
  [[nodiscard]] UnitChecker* unitFor(const std::string& file) const;
  [[nodiscard]] UnitChecker* unitNamed(const std::string& unit) const;

 private:
  void assignUnits(llvm::function_ref<bool(const std::string&)> isAffected);
  bool forgetDescriptionsIfChanged();
  void outdateReadersOf(const std::string& file);
  void reported(OpenUnit& unit);
  /// Whether the unit may have findings in the file.
  [[nodiscard]] bool concerns(const OpenUnit& unit, const std::string& file) const;
  [[nodiscard]] bool isUserResting() const;

  Project project_;
  Precompiler precompiler_;
  CheckerSetup setup_;
  std::function<void()> onReport_;
  Texts texts_;
  std::map<std::string, BuildSettings> contexts_;  // by open file
  UnitPool pool_;
  Linking linking_;
  std::chrono::steady_clock::time_point lastChange_;
  unsigned looksAtRest_ = 0;
  bool isChangedFromElsewhere_ = false;
};

}  // namespace cudals
