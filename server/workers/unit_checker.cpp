#include "server/workers/unit_checker.h"

#include <map>
#include <set>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include "analysis/files.h"
#include "analysis/text.h"

namespace cudals {
namespace {
constexpr std::size_t fixedPasses = 2;
}

UnitChecker::UnitChecker(const CheckerSetup& setup, BuildSettings settings, Urgency urgency,
                         std::function<void()> onReport)
    : setup_(setup), settings_(std::move(settings)), onReport_(std::move(onReport)), urgency_(urgency) {
  if (settings_.isCuda) addPass({settings_.architectures.front()});
  addPass({});
}

void UnitChecker::addPass(Pass pass) {
  Job job{settings_, pass, setup_.workspaceFolders, setup_.cacheFolder, urgency_};
  // A file outside every workspace folder is a workspace of its own.
  if (llvm::none_of(job.workspaceFolders,
                    [&](const std::string& folder) { return isInside(settings_.unit, folder); })) {
    job.workspaceFolders.push_back(job.workspaceFolders.empty() ? llvm::sys::path::parent_path(settings_.unit).str()
                                                                : settings_.unit);
  }
  passes_.push_back(std::make_shared<PassRunner>(setup_.loop, std::move(job), [this] { passReported(); }));
}

void UnitChecker::update(const Texts& texts, const std::vector<LinkFault>& linkFaults) {
  texts_ = texts;
  linkFaults_ = linkFaults;
  for (const auto& pass : passes_) pass->update(texts_, linkFaults_);
}

void UnitChecker::passReported() {
  // Further passes come and go only when the first one reports, so none is destroyed in its own callback.
  const std::vector<Architecture> further = passes_.front()->report().furtherArchitectures;
  const auto isWanted = [&](const auto& pass) { return llvm::is_contained(further, pass->job().pass.device); };
  if (settings_.isCuda)
    passes_.erase(std::remove_if(passes_.begin() + fixedPasses, passes_.end(), std::not_fn(isWanted)), passes_.end());
  for (const Architecture target : further) {
    if (llvm::any_of(passes_, [&](const auto& pass) { return pass->job().pass.device == target; })) continue;
    addPass({target});
    passes_.back()->update(texts_, linkFaults_);
  }
  for (const auto& pass : passes_) {
    std::vector<std::string> prefixes = pass->takeWantedPrefixes();
    if (!prefixes.empty() && setup_.onWantedPrefixes) setup_.onWantedPrefixes(pass->job(), std::move(prefixes));
  }
  onReport_();
}

std::size_t UnitChecker::busyPasses() const {
  return llvm::count_if(passes_, [](const auto& pass) { return !pass->isComplete(); });
}

bool UnitChecker::knowsInputs() const {
  return llvm::all_of(passes_, [](const auto& pass) { return pass->report().inputs.has_value(); });
}

bool UnitChecker::reads(const std::string& file) const {
  return file == settings_.unit || llvm::any_of(passes_, [&](const auto& pass) {
           const auto& inputs = pass->report().inputs;
           return inputs && std::ranges::binary_search(*inputs, file);
         });
}

std::vector<std::string> UnitChecker::inputs() const {
  std::set<std::string> files = {settings_.unit};
  for (const auto& pass : passes_) {
    if (const auto& inputs = pass->report().inputs) files.insert(inputs->begin(), inputs->end());
  }
  return {files.begin(), files.end()};
}

std::vector<std::string> UnitChecker::libraryInputs() const {
  std::set<std::string> files;
  for (const auto& pass : passes_)
    files.insert(pass->report().libraryInputs.begin(), pass->report().libraryInputs.end());
  return {files.begin(), files.end()};
}

Linkage UnitChecker::linkage() const {
  Linkage merged;
  for (const auto& pass : passes_) {
    const std::optional<Linkage>& linkage = pass->report().linkage;
    if (!linkage) continue;
    llvm::append_range(merged.definitions, linkage->definitions);
    llvm::copy_if(linkage->needs, std::back_inserter(merged.needs),
                  [&](const Need& need) { return !llvm::is_contained(merged.needs, need); });
    merged.isPartial |= linkage->isPartial;
  }
  return merged;
}

bool UnitChecker::takeLinkageChange() {
  return llvm::count_if(passes_, [](const auto& pass) { return pass->takeLinkageChange(); }) != 0;
}

std::vector<Finding> UnitChecker::findings() const {
  std::vector<Finding> merged;
  std::map<Range, Severity> seen;
  for (const auto& [index, pass] : llvm::enumerate(passes_)) {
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
      if (index >= fixedPasses && finding.message.find(target) == std::string::npos)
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
void hoverIn(Runners runners, const wire::HoverQuery& query, std::function<void(std::optional<Hover>)> then) {
  const std::shared_ptr<PassRunner> first = runners.empty() ? nullptr : runners.front().lock();
  if (first == nullptr) {
    then(std::nullopt);
    return;
  }
  runners.erase(runners.begin());
  first->ask(query, [runners = std::move(runners), query, then = std::move(then)](wire::Answer answer) {
    if (answer.hover) {
      then(std::move(answer.hover));
    } else {
      hoverIn(runners, query, then);
    }
  });
}

}  // namespace

void UnitChecker::hover(const std::string& file, std::uint32_t offset, std::function<void(std::optional<Hover>)> then) {
  hoverIn({passes_.begin(), passes_.end()}, {.file = file, .offset = offset}, std::move(then));
}

void UnitChecker::fixes(const Finding& finding, std::function<void(std::vector<Fix>)> then) {
  const auto isIt = [&](const Finding& each) { return each.rule == finding.rule && each.range == finding.range; };
  const auto finder =
      llvm::find_if(passes_, [&](const auto& pass) { return llvm::any_of(pass->report().findings, isIt); });
  (finder != passes_.end() ? *finder : passes_.front())
      ->ask(wire::FixQuery{.rule = finding.rule, .range = finding.range},
            [then = std::move(then)](wire::Answer answer) { then(std::move(answer.fixes)); });
}

}  // namespace cudals
