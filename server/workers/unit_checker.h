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
};

/// Runs all passes of one unit side by side, and merges what they find.
class UnitChecker {
 public:
  /// `onReport` must not destroy the checker.
  UnitChecker(const CheckerSetup& setup, BuildSettings settings, Urgency urgency, std::function<void()> onReport);

  void update(const Texts& texts, const std::vector<LinkFault>& linkFaults);

  [[nodiscard]] const BuildSettings& settings() const { return settings_; }
  /// Whether the first device pass has said something about the current text.
  [[nodiscard]] bool hasReported() const { return passes_.front()->hasReported(); }
  [[nodiscard]] bool isComplete() const { return busyPasses() == 0; }
  [[nodiscard]] std::size_t busyPasses() const;
  /// False until a report has told.
  [[nodiscard]] bool reads(const std::string& file) const;
  [[nodiscard]] bool knowsInputs() const;
  [[nodiscard]] std::vector<std::string> inputs() const;
  [[nodiscard]] std::vector<std::string> libraryInputs() const;
  /// Of all passes, as of their last complete reports.
  [[nodiscard]] Linkage linkage() const;
  /// Whether that has changed, in more than its places, since the last call.
  bool takeLinkageChange();
  /// Sorted by place.
  [[nodiscard]] std::vector<Finding> findings() const;

  void hover(const std::string& file, std::uint32_t offset, std::function<void(std::optional<Hover>)> then);
  void fixes(const Finding& finding, std::function<void(std::vector<Fix>)> then);

 private:
  void addPass(Pass pass);
  void passReported();

  const CheckerSetup& setup_;
  BuildSettings settings_;
  std::function<void()> onReport_;
  Urgency urgency_;
  Texts texts_;
  std::vector<LinkFault> linkFaults_;
  /// The oldest target, the host, and then any further targets.
  std::vector<std::shared_ptr<PassRunner>> passes_;
};

}  // namespace cudals
