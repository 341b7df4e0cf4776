#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>

#include "analysis/build/project.h"
#include "server/workers/unit_queue.h"

namespace cudals {

/// Knows the symbols of the units that are not open, and links the open ones against them.
///
/// All its reading of the disk happens on a thread of its own, so that typing never waits for it. The callbacks run on
/// the event loop.
class Index {
 public:
  struct OpenUnit {
    BuildSettings settings;
    /// Null while it is not known.
    std::shared_ptr<const Linkage> linkage;
  };
  using OpenUnits = std::map<std::string, OpenUnit>;
  /// By unit. One that has to wait for others is left out.
  using Faults = std::map<std::string, std::vector<LinkFault>>;

  /// `onGrowth` is told when another unit has been indexed.
  Index(const CheckerSetup& setup, ProjectOptions options, std::function<void()> onGrowth);
  ~Index();
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;

  /// Has the units indexed that are needed for it.
  void link(Texts texts, OpenUnits units, std::function<void(Faults)> then);
  /// Indexes one more unit of the workspace at low priority, unless that is being done.
  void growInBackground();
  void forgetBuildDescriptions();

  /// While work in the background remains, how many units are done, and of how many.
  [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> progress() const { return progress_; }

 private:
  struct Shelf;

  void index(BuildSettings unit, Texts unsaved, Urgency urgency);

  const CheckerSetup& setup_;
  std::function<void()> onGrowth_;
  UnitQueue queue_;
  std::set<std::string> beingIndexed_;
  bool isGrowing_ = false;
  std::optional<std::pair<std::size_t, std::size_t>> progress_;
  /// Only the thread touches it.
  std::unique_ptr<Shelf> shelf_;
};

}  // namespace cudals
