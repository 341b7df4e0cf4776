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
  Batch(Project& project, Selection& selection, unsigned jobs, bool wantsFixes)
      : project_(project),
        selection_(selection),
        targets_(selection.targets()),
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
    do {
      for (const Target& target : targets_) {
        const Checked& checked = entryOf(target.unit);
        if (!checked.isOrdered || checked.order.headers != target.headers)
          check({target.unit, target.headers}, wantsFixes_);
      }
      finishChecks();
    } while (
        selection_.revise([&](const Target& target) -> const wire::Record& { return *entryOf(target.unit).record; }));
    // Only a unit's own rules can place a link fault, so the few that have one are parsed again.
    for (const UnitOrder& order : link()) check(order, wantsFixes_);
    finishChecks();
    ProgressBar::show("");
    return merged();
  }

 private:
  struct Checked {
    UnitOrder order;
    bool isOrdered = false;
    /// Null while the unit is being parsed.
    const wire::Record* record = nullptr;
    std::vector<std::vector<Fix>> fixes;
  };

  Checked& entryOf(const BuildSettings& unit) {
    for (auto& [name, checked] : llvm::make_range(checked_.equal_range(unit.unit))) {
      if (checked.order.unit == unit) return checked;
    }
    return checked_.emplace(unit.unit, Checked{{unit}})->second;
  }

  void check(const UnitOrder& order, bool wantsFixes) {
    Checked& checked = entryOf(order.unit) = {order, /*isOrdered=*/true, records_.find(order)};
    if (checked.record != nullptr && (!wantsFixes || checked.record->findings.empty())) return;
    progress_.expect();
    queue_.add({.order = order, .wantsFixes = wantsFixes, .then = [this, &checked](UnitResult result) {
                  checked.record = &records_.keep(checked.order, result, !isOvertaken(result, start_));
                  checked.fixes = std::move(result.fixes);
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
      const Checked& checked = entryOf(unit);
      if (!checked.isOrdered) check({unit}, /*wantsFixes=*/false);
      return checked.record != nullptr ? &checked.record->linkage : nullptr;
    });
    std::vector<UnitOrder> faulty;
    for (auto open = llvm::to_vector(llvm::make_pointer_range(targets_)); !open.empty(); finishChecks()) {
      llvm::erase_if(open, [&](const Target* target) {
        LinkOutcome outcome = linker.link(target->unit, entryOf(target->unit).record->linkage);
        if (outcome.missing.empty() && !outcome.faults.empty())
          faulty.push_back({target->unit, target->headers, std::move(outcome.faults)});
        return outcome.missing.empty();
      });
    }
    return faulty;
  }

  BatchResult merged() {
    struct Found {
      const Finding* finding;
      std::vector<Fix> fixes;
      const Target* target;
    };
    std::vector<Found> found;
    for (const Target& target : targets_) {
      Checked& checked = entryOf(target.unit);
      checked.fixes.resize(checked.record->findings.size());
      for (auto [finding, fixes] : llvm::zip(checked.record->findings, checked.fixes)) {
        const bool concernsAll = givesUpUnit(finding) || finding.rule == "missing-include";
        if (target.isAskedFor || concernsAll || llvm::is_contained(target.headers, finding.range.file))
          found.push_back({&finding, std::move(fixes), &target});
      }
    }
    // A finding comes from each unit and command that gives it. The gravest stays.
    std::ranges::stable_sort(found, {}, [](const Found& each) {
      return std::tuple(std::tie(each.finding->range, each.finding->rule, each.finding->severity),
                        !each.target->ownFlags.empty());
    });
    BatchResult result;
    for (auto& [finding, fixes, target] : found) {
      const Finding* last = result.findings.empty() ? nullptr : &result.findings.back();
      if (last != nullptr && last->range == finding->range && last->rule == finding->rule) continue;
      result.findings.push_back(*finding);
      if (!target->ownFlags.empty())
        result.findings.back().notes.push_back({finding->range, "under the command with " + target->ownFlags});
      result.fixes.push_back(std::move(fixes));
    }
    return result;
  }

  Project& project_;
  Selection& selection_;
  const std::deque<Target>& targets_;
  bool wantsFixes_;
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  boost::asio::io_context loop_;
  Precompiler precompiler_;
  CheckerSetup setup_;
  UnitQueue queue_;
  SourceScans scans_;
  Records records_;
  /// By unit, once for each of its settings.
  std::multimap<std::string, Checked> checked_;
  ProgressBar progress_;
};

}  // namespace

BatchResult checkAll(Project& project, Selection& selection, unsigned jobs, bool wantsFixes) {
  return Batch(project, selection, jobs, wantsFixes).run();
}

}  // namespace cudals
