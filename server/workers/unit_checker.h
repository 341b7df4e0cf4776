#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <boost/asio/io_context.hpp>

#include "server/workers/pass_runner.h"

namespace cudals {

/// What all units of a run have in common.
struct CheckerSetup {
  boost::asio::io_context& loop;
  std::vector<std::string> workspaceFolders;
  std::string cacheFolder;
  /// Told of each prefix that is worth precompiling. May be empty.
  std::function<void(const Job&, std::vector<std::string>)> onWantedPrefixes;
  /// Told of each pass that is about to run for the first time. May be empty.
  std::function<void(const Job&)> onNewPass;
};

/// Runs the passes of one unit, and merges what they find.
///
/// The first pass follows every edit. Another runs only when the first calls for it, and keeps its worker only while it
/// has a finding of its own.
class UnitChecker {
 public:
  /// `onReport` must not destroy the checker.
  UnitChecker(const CheckerSetup& setup, BuildSettings settings, Urgency urgency, std::function<void()> onReport);

  void update(const Texts& texts, const std::vector<LinkFault>& linkFaults);
  /// Runs the other passes on the current text, if they have not seen it.
  void confirm();
  /// Starts the host's pass of a unit that is checked once. Its result counts only if the first pass calls for it.
  void startAhead();
  /// Ends the workers of a complete unit. Its findings stay.
  void release();

  [[nodiscard]] const BuildSettings& settings() const { return settings_; }
  /// Whether the first pass has said something about the current text.
  [[nodiscard]] bool hasReported() const { return first_->hasReported(); }
  [[nodiscard]] bool isFreshlyParsed() const { return first_->isFreshlyParsed(); }
  [[nodiscard]] bool isComplete() const { return busyPasses() == 0; }
  [[nodiscard]] bool isConfirmed() const { return isConfirmed_ || others_.empty(); }
  [[nodiscard]] std::size_t busyPasses() const;
  [[nodiscard]] bool hasBusyWorker() const { return first_->isAwake() && !isComplete(); }
  /// What its workers take.
  [[nodiscard]] std::uint64_t memoryBytes() const;
  /// False until a report has told.
  [[nodiscard]] bool reads(const std::string& file) const;
  [[nodiscard]] bool knowsInputs() const { return first_->report().inputs.has_value() && isComplete(); }
  [[nodiscard]] std::vector<std::string> inputs() const;
  [[nodiscard]] std::vector<std::string> libraryInputs() const;
  /// The targets that have a pass of their own, ascending.
  [[nodiscard]] std::vector<Architecture> targets() const;
  /// Of all passes, as of their last complete reports.
  [[nodiscard]] Linkage linkage() const;
  /// Whether that has changed, in more than its places, since the last call.
  bool takeLinkageChange();
  /// Sorted by place.
  [[nodiscard]] std::vector<Finding> findings() const;

  /// For all topics but fixes.
  void ask(const wire::Query& query, std::function<void(wire::Answer)> then);
  /// With the code of both sides.
  void outline(const std::string& file, std::function<void(std::optional<Outline>)> then);
  void fixes(const Finding& finding, std::function<void(std::vector<Fix>)> then);

 private:
  using Runner = std::shared_ptr<PassRunner>;

  Runner makePass(Pass pass);
  /// Keeps a pass for each target that the passes of older targets have told apart.
  void choosePasses();
  void firstReported();
  void otherReported(PassRunner& pass);
  void passOnWantedPrefixes(PassRunner& pass);
  [[nodiscard]] std::vector<Runner> allPasses() const;

  const CheckerSetup& setup_;
  BuildSettings settings_;
  std::function<void()> onReport_;
  Urgency urgency_;
  Texts texts_;
  std::vector<LinkFault> linkFaults_;
  /// For the oldest target, or the only pass of a C++ file.
  Runner first_;
  /// The host's, and then those of any further targets.
  std::vector<Runner> others_;
  bool isConfirmed_ = false;
  bool wasEverConfirmed_ = false;
  /// For how many more edits the other passes keep their workers.
  unsigned editsAwake_ = 0;
};

}  // namespace cudals
