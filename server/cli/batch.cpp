#include "server/cli/batch.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include "analysis/base/cache.h"
#include "analysis/base/text.h"
#include "analysis/driver/analyzer.h"
#include "analysis/link/linker.h"
#include "server/index/records.h"
#include "server/workers/precompiler.h"

namespace cudals {
namespace {

class ProgressBar {
 public:
  void expect() { ++all_; }
  void finishOne() {
    ++done_;
    const std::size_t filled = width * done_ / all_;
    if (all_ > 1)
      show(compose("[{0}{1}] {2}/{3} units", std::string(filled, '#'), std::string(width - filled, ' '), done_, all_));
  }
  static void show(const std::string& line) {
    if (llvm::sys::Process::StandardErrIsDisplayed())
      llvm::errs() << '\r' << llvm::left_justify(line, 2 * width) << '\r';
  }

 private:
  static constexpr std::size_t width = 30;
  std::size_t all_ = 0;
  std::size_t done_ = 0;
};

class Batch {
 public:
  Batch(Project& project, const std::vector<Target>& targets, unsigned jobs, bool wantsFixes)
      : project_(project),
        targets_(targets),
        wantsFixes_(wantsFixes),
        precompiler_(loop_),
        setup_{loop_,
               project.folders(),
               defaultCacheFolder(),
               {},
               [this, jobs](const Job& job) {
                 precompiler_.requestToolkit(job, targets_.size() == 1 && jobs > 2 ? 1 : 2);
               }},
        queue_(setup_, jobs),
        records_(setup_.workspaceFolders, setup_.cacheFolder, scans_) {}

  BatchResult run() {
    for (const Target& target : targets_) check({target.unit, target.headers}, wantsFixes_);
    finishChecks();
    // Only a unit's own rules can place a link fault, so the few that have one are parsed again.
    for (const UnitOrder& order : link()) check(order, wantsFixes_);
    finishChecks();
    ProgressBar::show("");
    return merged();
  }

 private:
  struct Checked {
    const wire::Record* record = nullptr;
    std::vector<std::vector<Fix>> fixes;
  };

  void check(const UnitOrder& order, bool wantsFixes) {
    Checked& checked = checked_[order.unit.unit] = {records_.find(order)};
    if (checked.record != nullptr && (!wantsFixes || checked.record->findings.empty())) return;
    progress_.expect();
    queue_.add({.order = order, .wantsFixes = wantsFixes, .then = [this, order, &checked](UnitResult result) {
                  checked = {&records_.keep(order, result, !isOvertaken(result, start_)), std::move(result.fixes)};
                  progress_.finishOne();
                }});
  }

  void finishChecks() {
    loop_.restart();
    loop_.run();
  }

  /// Returns the orders for the targets that have faults.
  std::vector<UnitOrder> link() {
    Linker linker(project_, scans_, [&](const BuildSettings& unit) -> const Linkage* {
      if (!checked_.contains(unit.unit)) check({unit}, /*wantsFixes=*/false);
      const wire::Record* record = checked_.at(unit.unit).record;
      return record != nullptr ? &record->linkage : nullptr;
    });
    std::vector<UnitOrder> faulty;
    for (auto open = llvm::to_vector(llvm::make_pointer_range(targets_)); !open.empty(); finishChecks()) {
      llvm::erase_if(open, [&](const Target* target) {
        LinkOutcome outcome = linker.link(target->unit, checked_.at(target->unit.unit).record->linkage);
        if (outcome.missing.empty() && !outcome.faults.empty())
          faulty.push_back({target->unit, target->headers, std::move(outcome.faults)});
        return outcome.missing.empty();
      });
    }
    return faulty;
  }

  BatchResult merged() {
    std::vector<std::pair<const Finding*, std::vector<Fix>>> found;
    for (const Target& target : targets_) {
      Checked& checked = checked_.at(target.unit.unit);
      checked.fixes.resize(checked.record->findings.size());
      for (auto [finding, fixes] : llvm::zip(checked.record->findings, checked.fixes)) {
        const bool concernsAll = finding.rule == notCheckedId || finding.rule == "missing-include";
        if (target.isAskedFor || concernsAll || llvm::is_contained(target.headers, finding.range.file))
          found.emplace_back(&finding, std::move(fixes));
      }
    }
    // A header's finding comes from each unit that includes it. The gravest stays.
    std::ranges::stable_sort(found, {}, [](const auto& each) {
      return std::tie(each.first->range, each.first->rule, each.first->severity);
    });
    BatchResult result;
    for (auto& [finding, fixes] : found) {
      const Finding* last = result.findings.empty() ? nullptr : &result.findings.back();
      if (last != nullptr && last->range == finding->range && last->rule == finding->rule) continue;
      result.findings.push_back(*finding);
      result.fixes.push_back(std::move(fixes));
    }
    return result;
  }

  Project& project_;
  const std::vector<Target>& targets_;
  bool wantsFixes_;
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  boost::asio::io_context loop_;
  Precompiler precompiler_;
  CheckerSetup setup_;
  UnitQueue queue_;
  SourceScans scans_;
  Records records_;
  std::map<std::string, Checked> checked_;
  ProgressBar progress_;
};

}  // namespace

BatchResult checkAll(Project& project, const std::vector<Target>& targets, unsigned jobs, bool wantsFixes) {
  return Batch(project, targets, jobs, wantsFixes).run();
}

}  // namespace cudals
