#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "server/workers/worker_process.h"

namespace cudals {

/// Keeps one pass of one unit up to date in a worker, and starts another when that dies or hangs.
class PassRunner {
 public:
  /// It starts asleep. `onReport` must not destroy the runner, and `onFirstStart` may be empty.
  PassRunner(boost::asio::io_context& loop, Job job, std::function<void(PassRunner&)> onReport,
             std::function<void(const Job&)> onFirstStart);
  /// Answers what is still being asked with nothing.
  ~PassRunner();
  PassRunner(const PassRunner&) = delete;
  PassRunner& operator=(const PassRunner&) = delete;

  void update(const Texts& texts, const std::vector<LinkFault>& linkFaults);
  void wake();
  /// Until it is woken, the pass has no worker and no findings. Not while it is being asked something.
  void sleep();
  /// Ends an idle worker. Another is started when one is needed.
  void release();
  /// `then` gets an empty answer if the worker dies.
  void ask(wire::Query query, std::function<void(wire::Answer)> then);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] bool isAwake() const { return isAwake_; }
  [[nodiscard]] std::uint64_t memoryBytes() const { return worker_ != nullptr ? memoryBytes_ : 0; }
  [[nodiscard]] bool hasReported() const { return hasReported_; }
  [[nodiscard]] bool isComplete() const { return hasReported_ && report_.complete; }
  /// Until the report on the current text is complete, it also holds the earlier findings whose text is unchanged.
  [[nodiscard]] const Report& report() const { return report_; }
  /// Whether the report's linkage has changed, in more than its places, since the last call.
  bool takeLinkageChange() { return std::exchange(isLinkageNew_, false); }
  /// Whether the present text was parsed whole, and not by way of an edit to a body.
  [[nodiscard]] bool isFreshlyParsed() const { return freshRevision_ == revision_; }
  bool takeCallForOtherPasses() { return std::exchange(report_.callsForOtherPasses, false); }
  std::optional<std::vector<std::string>> takeWantedPrefixes() { return std::exchange(report_.wantedPrefixes, {}); }

 private:
  /// A new worker is sent the whole texts instead.
  void send(wire::Update update = {});
  void dispatch(wire::Reply reply);
  void receive(wire::Reported reported);
  /// Looks at the worker once a second, for as long as something waits for it.
  void watch();
  void look();
  void recover(const std::string& cause, bool mayRetry);
  void dropQuestions();

  boost::asio::io_context& loop_;
  Job job_;
  std::function<void(PassRunner&)> onReport_;
  std::function<void(const Job&)> onFirstStart_;
  bool isAwake_ = false;
  std::uint64_t memoryBytes_ = 0;
  std::unique_ptr<WorkerProcess> worker_;
  boost::asio::steady_timer watchdog_;
  bool isWatching_ = false;
  /// Since the worker last answered a pulse, and since it last got on with its work.
  unsigned silentSeconds_ = 0;
  unsigned busySeconds_ = 0;
  /// The text that it is busy with.
  std::uint64_t revisionInWork_ = 0;
  /// How long an older text may hold up the present one.
  unsigned patienceSeconds_ = 8;
  Texts texts_;

  std::vector<LinkFault> linkFaults_;

  /// With their revisions, those that the worker has not reported on.
  std::vector<std::pair<std::uint64_t, wire::Splice>> recentSplices_;
  bool isLinkageNew_ = false;
  std::uint64_t revision_ = 0;
  std::uint64_t freshRevision_ = 0;
  Report report_;
  bool hasReported_ = false;
  bool hasRetried_ = false;
  std::uint64_t lastQuestion_ = 0;
  std::map<std::uint64_t, std::function<void(wire::Answer)>> questions_;
  std::shared_ptr<bool> isAlive_ = std::make_shared<bool>(true);
};

}  // namespace cudals
