#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "server/lsp/library_watch.h"
#include "server/workers/unit_checker.h"

namespace cudals {

struct OpenUnit {
  std::unique_ptr<UnitChecker> checker;
  std::vector<LinkFault> linkFaults;
  /// Its checker has yet to be told of a change.
  bool isBehind = true;
  /// Something waits for its result, so that it is checked even if another unit has to give up its workers.
  bool isWanted = true;
  std::uint64_t usedAt = 0;

  /// Of the inputs that are not open.
  std::map<std::string, std::string> stamps;
  LibraryWatch libraries;
  /// As they were at the last look at the disk.
  std::vector<std::string> inputs;

  [[nodiscard]] bool isComplete() const { return !isBehind && checker->isComplete(); }
};

/// The units that are kept checked. It keeps their workers within the memory budget, those used last being first in
/// line.
class UnitPool {
 public:
  using Units = std::map<std::string, OpenUnit>;

  /// `onReport` must not remove a unit.
  UnitPool(const CheckerSetup& setup, const Texts& texts, std::function<void(OpenUnit&)> onReport);

  /// Drops the units that `wanted` does not have with the same settings, and adds the missing ones.
  void keepOnly(const std::vector<const BuildSettings*>& wanted);
  /// To be called when something that the unit depends on has changed.
  void outdate(OpenUnit& unit);
  /// Brings the unit that the user is working in up to date at once.
  void use(OpenUnit& unit);
  /// Does one piece of the work that has been put off, if nothing else runs. Returns whether there was one.
  bool catchUp();

  [[nodiscard]] Units& units() { return units_; }
  [[nodiscard]] const Units& units() const { return units_; }
  [[nodiscard]] bool isComplete() const;

 private:
  void schedule();
  void start(OpenUnit& unit);
  void keepWithinBudget();

  const CheckerSetup& setup_;
  const Texts& texts_;
  std::function<void(OpenUnit&)> onReport_;
  std::uint64_t budgetBytes_;
  std::size_t mostBusy_;
  Units units_;
  std::uint64_t uses_ = 0;
};

}  // namespace cudals
