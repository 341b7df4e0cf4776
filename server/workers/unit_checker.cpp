#include "server/workers/unit_checker.h"

#include <map>
#include <set>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"

namespace cudals {

UnitChecker::UnitChecker(const CheckerSetup& setup, BuildSettings settings, Urgency urgency,
                         std::function<void()> onReport)
    : setup_(setup), settings_(std::move(settings)), onReport_(std::move(onReport)), urgency_(urgency) {
  first_ = makePass(settings_.isCuda ? Pass{settings_.architectures.front()} : Pass());
  if (settings_.isCuda) others_.push_back(makePass({}));
}

UnitChecker::Runner UnitChecker::makePass(Pass pass) {
  Job job{settings_, pass, setup_.workspaceFolders, setup_.cacheFolder, urgency_};
  // A file outside every workspace folder is a workspace of its own.
  if (llvm::none_of(job.workspaceFolders,
                    [&](const std::string& folder) { return isInside(settings_.unit, folder); })) {
    job.workspaceFolders.push_back(job.workspaceFolders.empty() ? llvm::sys::path::parent_path(settings_.unit).str()
                                                                : settings_.unit);
  }
  const auto onReport = [this](PassRunner& runner) {
    if (&runner == first_.get()) {
      firstReported();
    } else {
      if (first_->isComplete()) choosePasses();
      otherReported(runner);
    }
    passOnWantedPrefixes(runner);
    onReport_();
  };
  return std::make_shared<PassRunner>(setup_.loop, std::move(job), onReport, setup_.onNewPass);
}

std::vector<UnitChecker::Runner> UnitChecker::allPasses() const {
  std::vector<Runner> all = {first_};
  llvm::append_range(all, others_);
  return all;
}

void UnitChecker::update(const Texts& texts, const std::vector<LinkFault>& linkFaults) {
  texts_ = texts;
  linkFaults_ = linkFaults;
  isConfirmed_ = false;
  for (const Runner& pass : allPasses()) pass->update(texts_, linkFaults_);
  first_->wake();
}

void UnitChecker::confirm() {
  isConfirmed_ = wasEverConfirmed_ = true;
  for (const Runner& pass : others_) pass->wake();
}

void UnitChecker::release() {
  for (const Runner& pass : allPasses()) pass->release();
}

void UnitChecker::startAhead() {
  for (const Runner& pass : others_) pass->wake();
}

void UnitChecker::choosePasses() {
  std::vector<Runner> chosen = {others_.front()};
  std::set<Architecture> due(first_->report().furtherArchitectures.begin(),
                             first_->report().furtherArchitectures.end());
  // Each pass names only newer targets, which the loop has yet to reach.
  for (const Architecture target : due) {
    const auto known = llvm::find_if(others_, [&](const Runner& pass) { return pass->job().pass.device == target; });
    const Runner& pass = chosen.emplace_back(known != others_.end() ? *known : makePass({target}));
    if (known == others_.end()) {
      pass->update(texts_, linkFaults_);
      pass->wake();
    }
    due.insert(pass->report().furtherArchitectures.begin(), pass->report().furtherArchitectures.end());
  }
  others_ = std::move(chosen);
}

void UnitChecker::firstReported() {
  if (others_.empty()) return;
  if (first_->isComplete()) choosePasses();
  const bool isCalled = first_->takeCallForOtherPasses() && !isConfirmed_;
  // The next edits are likely to call for them too.
  constexpr unsigned editsToStayAwake = 16;
  if (first_->isComplete() && editsAwake_ > 0) --editsAwake_;
  if (isCalled && !first_->isFreshlyParsed()) editsAwake_ = editsToStayAwake;
  // A file that has just been opened is worth the certainty.
  if (isCalled || (urgency_ == Urgency::Live && !wasEverConfirmed_)) confirm();
  // A pass that was started ahead must not count, or the result would depend on the number of cores.
  if (urgency_ != Urgency::Live && first_->isComplete() && !isConfirmed_) {
    others_.front() = makePass({});
    others_.front()->update(texts_, linkFaults_);
  }
  for (const Runner& pass : others_) otherReported(*pass);
}

void UnitChecker::otherReported(PassRunner& pass) {
  if (!pass.isComplete() || !first_->isComplete() || urgency_ != Urgency::Live || editsAwake_ > 0) return;
  const auto isKnown = [&](const Finding& finding) {
    return llvm::any_of(first_->report().findings, [&](const Finding& each) {
      return each.range == finding.range && each.severity <= finding.severity;
    });
  };
  if (llvm::all_of(pass.report().findings, isKnown)) pass.sleep();
}

void UnitChecker::passOnWantedPrefixes(PassRunner& pass) {
  std::optional<std::vector<std::string>> prefixes = pass.takeWantedPrefixes();
  if (prefixes && setup_.onWantedPrefixes) setup_.onWantedPrefixes(pass.job(), std::move(*prefixes));
}

std::size_t UnitChecker::busyPasses() const {
  return llvm::count_if(others_, [](const Runner& pass) { return pass->isAwake() && !pass->isComplete(); }) +
         (first_->isComplete() ? 0 : 1);
}

std::uint64_t UnitChecker::memoryBytes() const {
  std::uint64_t bytes = 0;
  for (const Runner& pass : allPasses()) bytes += pass->memoryBytes();
  return bytes;
}

bool UnitChecker::reads(const std::string& file) const {
  return file == settings_.unit || llvm::any_of(allPasses(), [&](const Runner& pass) {
           const auto& inputs = pass->report().inputs;
           return inputs && std::ranges::binary_search(*inputs, file);
         });
}

std::vector<std::string> UnitChecker::inputs() const {
  std::set<std::string> files = {settings_.unit};
  for (const Runner& pass : allPasses()) {
    if (const auto& inputs = pass->report().inputs) files.insert(inputs->begin(), inputs->end());
  }
  return {files.begin(), files.end()};
}

std::vector<std::string> UnitChecker::libraryInputs() const {
  std::set<std::string> files;
  for (const Runner& pass : allPasses())
    files.insert(pass->report().libraryInputs.begin(), pass->report().libraryInputs.end());
  return {files.begin(), files.end()};
}

std::vector<Architecture> UnitChecker::targets() const {
  std::vector<Architecture> found;
  for (const Runner& pass : allPasses()) {
    if (const std::optional<Architecture> target = pass->job().pass.device) found.push_back(*target);
  }
  return found;
}

Linkage UnitChecker::linkage() const {
  Linkage merged;
  for (const Runner& pass : first_->report().passesAreAlike ? std::vector{first_} : allPasses()) {
    const std::optional<Linkage>& linkage = pass->report().linkage;
    if (!linkage) continue;
    llvm::append_range(merged.definitions, linkage->definitions);
    llvm::append_range(merged.layouts, linkage->layouts);
    llvm::copy_if(linkage->needs, std::back_inserter(merged.needs),
                  [&](const Need& need) { return !llvm::is_contained(merged.needs, need); });
    merged.isPartial |= linkage->isPartial;
  }
  return merged;
}

bool UnitChecker::takeLinkageChange() {
  return llvm::count_if(allPasses(), [](const Runner& pass) { return pass->takeLinkageChange(); }) != 0;
}

std::vector<Finding> UnitChecker::findings() const {
  std::vector<Finding> merged;
  std::map<Range, Severity> seen;
  for (const Runner& pass : allPasses()) {
    const std::size_t earlier = merged.size();
    for (const Finding& finding : pass->report().findings) {
      if (const auto known = seen.find(finding.range); known != seen.end()) {
        if (known->second <= finding.severity) continue;
        for (Finding& milder :
             llvm::make_range(merged.begin(), merged.begin() + static_cast<std::ptrdiff_t>(earlier))) {
          if (milder.range == finding.range) milder.rule.clear();
        }
      }
      merged.push_back(finding);
      const std::string target = pass->job().pass.device.value_or(Architecture()).name();
      if (pass != first_ && pass->job().pass.isDevice() && finding.message.find(target) == std::string::npos)
        merged.back().message += compose(" (when compiling for {0})", target);
    }
    for (const Finding& finding : llvm::drop_begin(merged, earlier)) {
      Severity& gravest = seen.try_emplace(finding.range, finding.severity).first->second;
      gravest = std::min(gravest, finding.severity);
    }
  }
  std::erase_if(merged, [](const Finding& finding) { return finding.rule.empty(); });
  std::ranges::stable_sort(merged, {}, &Finding::range);
  return merged;
}

namespace {

using Runners = std::vector<std::weak_ptr<PassRunner>>;

/// Code under a test of __CUDA_ARCH__ is known to some passes only, so each is asked in turn.
void askInTurn(Runners runners, const wire::Query& query, std::function<void(wire::Answer)> then) {
  const std::shared_ptr<PassRunner> first = runners.empty() ? nullptr : runners.front().lock();
  if (first == nullptr) {
    then({});
    return;
  }
  runners.erase(runners.begin());
  first->ask(query, [runners = std::move(runners), query, then = std::move(then)](wire::Answer answer) {
    if (runners.empty() || answer.hover || (answer.outline && !answer.outline->occurrences.empty()) ||
        !answer.completion.candidates.empty() || !answer.completion.signatures.empty()) {
      then(std::move(answer));
    } else {
      askInTurn(runners, query, then);
    }
  });
}

}  // namespace

void UnitChecker::ask(const wire::Query& query, std::function<void(wire::Answer)> then) {
  const auto text = texts_.find(query.range.file);
  const llvm::StringRef above =
      text != texts_.end() ? llvm::StringRef(*text->second).take_front(query.range.begin) : "";
  const bool mayDiffer =
      query.topic != wire::Topic::Outline && !first_->report().passesAreAlike && endsInsideConditional(above);
  const std::vector<Runner> passes = mayDiffer ? allPasses() : std::vector{first_};
  askInTurn({passes.begin(), passes.end()}, query, std::move(then));
}

void UnitChecker::outline(const std::string& file, std::function<void(std::optional<Outline>)> then) {
  const std::weak_ptr<PassRunner> host = others_.empty() ? nullptr : others_.front();
  first_->ask({wire::Topic::Outline, {file}}, [host, file, then = std::move(then)](wire::Answer device) {
    askInTurn({device.outline && device.outline->differsOnHost ? host : std::weak_ptr<PassRunner>()},
              {wire::Topic::Outline, {file}},
              [outline = std::move(device.outline), then](const wire::Answer& other) mutable {
                if (outline && other.outline) outline->add(*other.outline);
                then(std::move(outline));
              });
  });
}

void UnitChecker::fixes(const Finding& finding, std::function<void(std::vector<Fix>)> then) {
  const auto isIt = [&](const Finding& each) { return each.rule == finding.rule && each.range == finding.range; };
  const std::vector<Runner> passes = allPasses();
  const auto finder =
      llvm::find_if(passes, [&](const auto& pass) { return llvm::any_of(pass->report().findings, isIt); });
  (finder != passes.end() ? *finder : first_)
      ->ask({wire::Topic::Fixes, finding.range, finding.rule},
            [then = std::move(then)](wire::Answer answer) { then(std::move(answer.fixes)); });
}

}  // namespace cudals
