#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <boost/asio/io_context.hpp>

#include "analysis/build/project.h"
#include "server/index/index.h"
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
  Workspace(boost::asio::io_context& loop, std::vector<std::string> folders, std::function<void()> onReport);

  void open(const std::string& file, std::string text);
  void change(const std::string& file, std::shared_ptr<const std::string> text);
  void close(const std::string& file);
  /// Checks again whatever depends on a build description or header that has changed on disk.
  void noticeChangesOnDisk();
  /// The same, and also for a unit with a header that was missing.
  void noticeNewFiles();

  /// To be called at a steady pace. While the user rests, the index grows.
  void useSpareTime();
  [[nodiscard]] const Index& index() const { return index_; }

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
  struct Unit {
    std::unique_ptr<UnitChecker> checker;
    /// Of the inputs that are not open.
    std::map<std::string, std::string> stamps;
    /// As they were at the last look at the disk.
    std::vector<std::string> inputs;
    /// Null before the first complete result.
    std::shared_ptr<const Linkage> linkage;
    std::vector<LinkFault> linkFaults;
    /// The value of `linkChanges_` for which those hold.
    std::uint64_t linkedAt = 0;
  };

  void assignUnits(llvm::function_ref<bool(const std::string&)> isAffected);
  void updateReadersOf(const std::string& file);
  void update(Unit& unit);
  void reported(Unit& unit);
  /// Until then, no result counts as complete.
  void linkAfresh();
  void link();
  [[nodiscard]] bool isLinked(const Unit& unit) const;
  [[nodiscard]] bool isUserResting() const;

  Project project_;
  Precompiler precompiler_;
  CheckerSetup setup_;
  std::function<void()> onReport_;
  Texts texts_;
  std::map<std::string, BuildSettings> contexts_;  // by open file
  std::map<std::string, Unit> units_;
  Index index_;
  std::uint64_t linkChanges_ = 1;
  bool isLinking_ = false;
  bool linksAgain_ = false;
  std::chrono::steady_clock::time_point lastChange_;
};

}  // namespace cudals
