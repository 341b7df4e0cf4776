#pragma once

#include <functional>
#include <map>

#include "server/index/index.h"
#include "server/lsp/unit_pool.h"

namespace cudals {

/// Keeps the link faults of the open units up to date.
class Linking {
 public:
  Linking(const CheckerSetup& setup, ProjectOptions options, const Texts& texts, UnitPool& pool,
          std::function<void()> onLinked)
      : texts_(texts),
        pool_(pool),
        onLinked_(std::move(onLinked)),
        index_(setup, std::move(options), [this] { refresh(); }) {}

  /// To be called when a unit's result is complete.
  void unitCompleted(OpenUnit& unit);
  /// Links again. Until that is done, no unit counts as linked.
  void outdate();
  /// Links again, in case something has changed.
  void refresh();

  [[nodiscard]] bool isLinked(const OpenUnit& unit) const;
  /// Whether its faults depend on the other open units.
  [[nodiscard]] bool dependsOnOthers(const OpenUnit& unit) const;
  [[nodiscard]] Index& index() { return index_; }

 private:
  const Texts& texts_;
  UnitPool& pool_;
  std::function<void()> onLinked_;
  Index index_;
  /// As they were last linked.
  LinkedUnits known_;
  std::set<std::string> linked_;
  std::uint64_t changes_ = 0;
  bool isLinking_ = false;
  bool linksAgain_ = false;
};

}  // namespace cudals
