#pragma once

#include <functional>
#include <memory>
#include <set>

#include <boost/asio/thread_pool.hpp>

#include "server/index/closed_files.h"

namespace cudals {

/// Knows the symbols and names of the files that are not open, and has them parsed where it does not.
///
/// All its reading of the disk happens on a thread of its own, so that typing never waits for it. The callbacks run on
/// the event loop.
class Index {
 public:
  /// `onGrowth` is told when a unit that `link` needs has been indexed.
  Index(const CheckerSetup& setup, ProjectOptions options, std::function<void()> onGrowth);

  void link(Texts texts, LinkedUnits units, std::function<void(const LinkFaults&)> then);
  /// The closed files that hold `word`, or with none all of them. For all, it waits for only a few parses.
  void findOutlines(Texts texts, std::string word, std::function<void(const Outlines&)> then);
  /// Indexes one more unit of the workspace at low priority, unless that is being done.
  void growInBackground();
  void forgetBuildDescriptions();

  /// While work in the background remains, how many units are done, and of how many.
  [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> progress() const { return progress_; }

 private:
  void run(ParseRequest request, Texts unsaved, Urgency urgency, std::function<void()> then);

  const CheckerSetup& setup_;
  std::function<void()> onGrowth_;
  UnitQueue queue_;
  std::set<std::string> awaitedByLink_;
  bool isGrowing_ = false;
  std::optional<std::pair<std::size_t, std::size_t>> progress_;
  /// Only the thread touches it.
  ClosedFiles closedFiles_;
  boost::asio::thread_pool thread_{1};
};

}  // namespace cudals
