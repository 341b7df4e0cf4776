#include "server/cli/batch.h"

#include <list>

#include <boost/asio/post.hpp>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include "analysis/analyzer.h"
#include "analysis/files.h"
#include "analysis/text.h"
#include "server/workers/unit_checker.h"

namespace cudals {
namespace {

class Batch {
 public:
  Batch(const std::vector<Target>& targets, const std::vector<std::string>& workspaceFolders, unsigned jobs,
        bool wantsFixes)
      : targets_(targets),
        jobs_(jobs),
        wantsFixes_(wantsFixes),
        setup_{loop_, workspaceFolders, defaultCacheFolder()} {}

  BatchResult run() {
    fill();
    loop_.run();
    showProgress("");
    // A header's finding comes from each unit that includes it. The gravest stays.
    std::ranges::stable_sort(found_, {}, [](const Found& each) {
      return std::tie(each.finding.range, each.finding.rule, each.finding.severity, each.target);
    });
    for (Found& each : found_) {
      const Finding* last = result_.findings.empty() ? nullptr : &result_.findings.back();
      if (last != nullptr && last->range == each.finding.range && last->rule == each.finding.rule) continue;
      result_.findings.push_back(std::move(each.finding));
      result_.fixes.push_back(std::move(each.fixes));
    }
    return std::move(result_);
  }

 private:
  struct Found {
    Finding finding;
    const Target* target = nullptr;
    std::vector<Fix> fixes;
  };
  struct Running {
    const Target* target = nullptr;
    std::unique_ptr<UnitChecker> checker;
    std::size_t missingFixes = 0;
    bool isCollected = false;
  };

  void fill() {
    finished_ += running_.remove_if([](const Running& each) { return each.isCollected && each.missingFixes == 0; });
    const auto busy = [&] {
      std::size_t passes = 0;
      for (const Running& each : running_) passes += std::max<std::size_t>(each.checker->busyPasses(), 1);
      return passes;
    };
    while (started_ < targets_.size() && busy() < jobs_) start(targets_[started_++]);
    if (targets_.size() > 1) showProgress(compose("checked {0} of {1} units", finished_, targets_.size()));
  }

  void start(const Target& target) {
    Running& running = running_.emplace_back(&target);
    running.checker = std::make_unique<UnitChecker>(setup_, target.unit, [this, &running] { reported(running); });
    Texts texts;
    for (const std::string& file : llvm::concat<const std::string>(llvm::ArrayRef(target.unit.unit), target.headers)) {
      if (auto text = readFile(file)) texts[file] = std::make_shared<const std::string>(std::move(*text));
    }
    running.checker->update(texts);
  }

  void reported(Running& running) {
    const auto continueLater = [this] { boost::asio::post(loop_, [this] { fill(); }); };
    continueLater();
    if (!running.checker->isComplete() || std::exchange(running.isCollected, true)) return;
    const Target& target = *running.target;
    for (Finding& finding : running.checker->findings()) {
      const bool concernsAll = finding.rule == notCheckedId || finding.rule == "missing-include";
      if (!target.isAskedFor && !concernsAll && !llvm::is_contained(target.headers, finding.range.file)) continue;
      const std::size_t index = found_.size();
      found_.push_back({std::move(finding), &target});
      if (!wantsFixes_ || found_.back().finding.severity == Severity::Information) continue;
      ++running.missingFixes;
      running.checker->fixes(found_.back().finding, [this, &running, index, continueLater](std::vector<Fix> fixes) {
        found_[index].fixes = std::move(fixes);
        --running.missingFixes;
        continueLater();
      });
    }
  }

  static void showProgress(const std::string& line) {
    if (llvm::sys::Process::StandardErrIsDisplayed()) llvm::errs() << '\r' << llvm::left_justify(line, 40) << '\r';
  }

  const std::vector<Target>& targets_;
  unsigned jobs_;
  bool wantsFixes_;
  boost::asio::io_context loop_;
  CheckerSetup setup_;
  std::list<Running> running_;
  std::size_t started_ = 0;
  std::size_t finished_ = 0;
  std::vector<Found> found_;
  BatchResult result_;
};

}  // namespace

BatchResult checkAll(const std::vector<Target>& targets, const std::vector<std::string>& workspaceFolders,
                     unsigned jobs, bool wantsFixes) {
  return Batch(targets, workspaceFolders, jobs, wantsFixes).run();
}

}  // namespace cudals
