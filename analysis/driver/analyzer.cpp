#include "analysis/driver/analyzer.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>

#include "analysis/base/files.h"
#include "analysis/base/links.h"
#include "analysis/driver/other_passes.h"
#include "analysis/explain/hover.h"
#include "analysis/explain/space_hints.h"
#include "analysis/frontend/live_unit.h"
#include "analysis/link/unit_symbols.h"
#include "analysis/project/toolkit/toolkit_job.h"
#include "analysis/rules/verdict.h"

namespace cudals {
namespace {

constexpr std::size_t largestUnitBytes = std::size_t{64} << 20U;

/// A unit that is checked for the sake of an open header need not be open itself.
Texts withUnit(Texts texts, const std::string& unit) {
  if (auto onDisk = texts.contains(unit) ? std::nullopt : readFile(unit))
    texts[unit] = std::make_shared<const std::string>(std::move(*onDisk));
  return texts;
}

std::vector<Finding> findingsOf(const std::vector<PlacedFinding>& verdict) {
  const auto findings = llvm::map_range(verdict, [](const PlacedFinding& placed) { return placed.finding; });
  return {findings.begin(), findings.end()};
}

}  // namespace

struct Analyzer::State {
  Job job;
  Texts texts;
  std::unique_ptr<LiveUnit> unit;
  /// Why there is no unit.
  std::string failure;
  std::optional<std::vector<PlacedFinding>> verdict;
  std::vector<LinkFault> linkFaults;
  std::optional<UnitSymbols> reportedSymbols;
  /// `complete` has run to its end since the last change, so that the facts stay as they are.
  bool isSettled = false;
  bool reportedInputs = false;
  bool reportedPrefixes = false;
  std::vector<std::string> wantedPrefixes;
  llvm::SmallVector<std::string> openAtParse;
  std::optional<OtherPasses> otherPasses;
  unsigned fullParses = 0;

  /// The prefix of the last parse is worth waiting for if the edit has not touched it: more such edits will follow.
  void precompileIfStable() {
    const auto text = texts.find(job.settings.unit);
    const std::vector<std::string> wanted = std::exchange(wantedPrefixes, {});
    if (wanted.empty() || text == texts.end() || !llvm::equal(openAtParse, llvm::make_first_range(texts))) return;
    if (LiveUnit::startsWithPrefix(*text->second, wanted.front())) precompile(job, wanted.front());
  }

  /// `plan` is for the same texts as the last parse.
  void parseAfresh(const LiveUnit::Plan& plan = nullptr) {
    unit.reset();
    precompileIfStable();
    openAtParse = llvm::to_vector_of<std::string>(llvm::make_first_range(texts));
    verdict.reset();
    otherPasses.reset();
    reportedSymbols.reset();
    reportedInputs = reportedPrefixes = false;
    ++fullParses;
    const auto text = texts.find(job.settings.unit);
    if (text == texts.end()) {
      failure = "the file cannot be read";
    } else if (text->second->size() > largestUnitBytes) {
      failure = "the file is larger than 64 MiB";
    } else if (llvm::hasUTF16ByteOrderMark({text->second->data(), text->second->size()})) {
      failure = "the file is saved as UTF-16; save it as UTF-8";
    } else if (auto parsed = LiveUnit::parse(job, texts, plan)) {
      unit = std::move(*parsed);
      if (LiveUnit::Plan better = unit->betterPlan()) parseAfresh(better);
    } else {
      failure = llvm::toString(parsed.takeError());
    }
  }

  [[nodiscard]] Scene scene() const {
    Scene now = unit->scene();
    now.linkFaults = linkFaults;
    return now;
  }

  std::optional<Linkage> linkageIfChanged(bool alsoForHost) {
    const Scene now = scene();
    UnitSymbols symbols(now, alsoForHost);
    if (symbols == reportedSymbols) return std::nullopt;
    return reportedSymbols.emplace(std::move(symbols)).linkage(now);
  }

  const std::vector<PlacedFinding>& currentVerdict() {
    if (!verdict) verdict = verdictOn(scene());
    return *verdict;
  }
};

Analyzer::Analyzer(Job job) : state_(std::make_unique<State>(std::move(job))) {}

Analyzer::~Analyzer() = default;

void Analyzer::update(const Texts& texts) {
  State& state = *state_;
  state.texts = withUnit(texts, state.job.settings.unit);
  const LiveUnit::Change change =
      state.unit != nullptr ? state.unit->update(state.texts) : LiveUnit::Change::NeedsFreshParse;
  if (change == LiveUnit::Change::NeedsFreshParse) state.parseAfresh();
  if (change == LiveUnit::Change::None) return;
  state.verdict.reset();
  state.isSettled = false;
}

void Analyzer::setLinkFaults(std::vector<LinkFault> faults) {
  state_->linkFaults = std::move(faults);
  state_->verdict.reset();
}

bool Analyzer::isComplete() { return state_->unit == nullptr || state_->unit->isComplete(); }

bool Analyzer::complete(llvm::function_ref<bool()> interrupt) {
  State& state = *state_;
  while (state.unit != nullptr) {
    if (!state.isSettled) state.verdict.reset();
    const LiveUnit::Progress progress = state.unit->complete(interrupt);
    state.isSettled = progress == LiveUnit::Progress::Complete;
    if (progress != LiveUnit::Progress::NeedsFreshParse) return progress == LiveUnit::Progress::Complete;
    state.parseAfresh(state.unit->betterPlan());
  }
  return true;
}

Report Analyzer::report() {
  State& state = *state_;
  if (isComplete()) complete([] { return false; });
  Report report{.complete = isComplete()};
  const std::string& path = state.job.settings.unit;
  if (state.unit == nullptr) {
    report.findings.push_back({notCheckedId.str(), Severity::Error, {path}, state.failure});
    report.inputs = {path};
    report.linkage = {.isPartial = true};
    return report;
  }
  report.findings = findingsOf(state.currentVerdict());

  if (!std::exchange(state.reportedInputs, true)) {
    report.inputs = state.unit->inputs();
    report.libraryInputs = state.unit->libraryInputs();
    // An editor's units are looked at every second, so the toolkit's header with the version stands for the rest.
    // Links, folders and absent paths are watched wherever they lie.
    if (state.job.urgency == Urgency::Live) {
      const Scene scene = state.scene();
      std::erase_if(report.libraryInputs, [&](const std::string& file) {
        return !file.ends_with("cuda_runtime_api.h") && !scene.isInWorkspace(file) &&
               llvm::sys::fs::is_regular_file(file) && !isLink(file);
      });
    }
  }
  if (!report.complete) return report;
  if (state.job.pass.isDevice()) {
    const PassDifferences differences = state.unit->passDifferences();
    report.furtherArchitectures = differences.targets;
    if (state.job.pass.device == state.job.settings.architectures.front()) {
      if (!state.otherPasses) state.otherPasses.emplace();
      state.otherPasses->assess(state.scene(), differences, report);
    }
  }
  report.linkage = state.linkageIfChanged(report.passesAreAlike);
  if (state.job.urgency == Urgency::Live && !std::exchange(state.reportedPrefixes, true)) {
    report.wantedPrefixes = state.wantedPrefixes = state.unit->wantedPrefixes();
  }
  return report;
}

std::optional<Hover> Analyzer::hover(const std::string& file, std::uint32_t offset) {
  if (state_->unit == nullptr) return std::nullopt;
  const Scene scene = state_->scene();
  const std::optional<Subject> subject = state_->unit->subjectAt(file, offset);
  return subject ? std::optional(explainSubject(scene, *subject)) : std::nullopt;
}

std::optional<Outline> Analyzer::outline(const std::string& file, std::optional<std::uint32_t> offset) {
  if (state_->unit == nullptr) return std::nullopt;
  std::optional<Outline> outline = state_->unit->outlineOf(file, offset);
  if (outline && !offset && state_->job.urgency == Urgency::Live)
    llvm::append_range(outline->hints, spaceHints(state_->scene(), file));
  return outline;
}

Completion Analyzer::completion(const Texts& texts, const Cursor& cursor) {
  const Texts all = withUnit(texts, state_->job.settings.unit);
  if (state_->unit == nullptr || !all.contains(state_->job.settings.unit) || !all.contains(cursor.file)) return {};
  return state_->unit->completionAt(all, cursor, [&] { state_->precompileIfStable(); });
}

std::vector<Fix> Analyzer::fixes(const std::string& rule, const Range& range) {
  complete([] { return false; });
  if (state_->unit == nullptr) return {};
  for (const PlacedFinding& placed : state_->currentVerdict()) {
    if (placed.finding.rule == rule && placed.finding.range == range && placed.fixes)
      return placed.fixes(state_->scene());
  }
  return {};
}

unsigned Analyzer::fullParses() const { return state_->fullParses; }

void precompile(const Job& unitsJob, const std::string& prefix) {
  const Job job = prefix.empty() ? toolkitJobOf(unitsJob) : unitsJob;
  // Another unit may have asked for the same.
  if (LiveUnit::isPrecompiled(job, prefix)) return;
  for (LiveUnit::Plan plan;;) {
    auto unit = LiveUnit::parsePrefix(job, prefix, plan);
    if (!unit) {
      llvm::consumeError(unit.takeError());
      return;
    }
    if ((*unit)->complete([] { return false; }) == LiveUnit::Progress::NeedsFreshParse) {
      plan = (*unit)->betterPlan();
      continue;
    }
    const Scene scene = (*unit)->scene();
    const std::vector<Finding> findings = findingsOf(verdictOn(scene));
    // A unit does not load the functions in which only the host's pass would find something.
    (*unit)->storePrefix(prefix, findings, job.pass.isDevice() && countHostSuspicions(scene, findings) != 0);
    return;
  }
}

}  // namespace cudals
