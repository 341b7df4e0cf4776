#pragma once

#include <deque>
#include <functional>
#include <list>

#include "server/workers/unit_checker.h"

namespace cudals {

/// What fixes the result of checking a unit once, apart from the texts.
struct UnitOrder {
  BuildSettings unit;
  /// They count as open.
  std::vector<std::string> headers;
  std::vector<LinkFault> faults;
};

struct UnitResult {
  std::vector<Finding> findings;
  /// For each finding, if they were asked for.
  std::vector<std::vector<Fix>> fixes;
  Linkage linkage;
  std::vector<std::string> inputs;
  std::vector<std::string> libraryInputs;
  /// Those that have had a pass of their own.
  std::vector<Architecture> targets;
  /// By file.
  std::map<std::string, Outline> outlines;
};

/// Checks units once each, in the order in which they are added.
class UnitQueue {
 public:
  struct Task {
    UnitOrder order;
    Texts unsaved;
    Urgency urgency = Urgency::Transient;
    bool wantsFixes = false;
    std::vector<std::string> filesToOutline;
    std::function<void(UnitResult)> then;
  };

  /// About `jobs` processes run at a time, besides those in the background.
  UnitQueue(const CheckerSetup& setup, unsigned jobs) : setup_(setup), jobs_(jobs) {}

  void add(Task task);

 private:
  struct Running {
    Task task;
    std::unique_ptr<UnitChecker> checker;
    std::optional<UnitResult> result;
    std::size_t missingAnswers = 0;
  };

  void advance();
  void advanceLater();
  void start(Task task);
  void reported(Running& running);

  const CheckerSetup& setup_;
  unsigned jobs_;
  std::deque<Task> waiting_;
  std::list<Running> running_;
};

}  // namespace cudals
