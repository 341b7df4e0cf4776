#include "server/lsp/workspace.h"

#include <llvm/Support/Path.h>

#include "analysis/cache.h"
#include "analysis/files.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

bool lacksHeader(const UnitChecker& unit) {
  return llvm::any_of(unit.findings(), [](const Finding& finding) { return finding.rule == "missing-include"; });
}

/// A folder's stamp changes when a missing header appears in it.
std::vector<std::string> watchedFor(const UnitChecker& unit) {
  std::vector<std::string> paths = unit.inputs();
  if (!lacksHeader(unit)) return paths;
  for (const std::string& input : unit.inputs()) paths.push_back(llvm::sys::path::parent_path(input).str());
  for (llvm::StringRef flag : unit.settings().languageFlags) {
    if (flag.consume_front("-I")) paths.push_back(flag.str());
  }
  return paths;
}

}  // namespace

Workspace::Workspace(boost::asio::io_context& loop, std::vector<std::string> folders, std::function<void()> onReport)
    : project_({.folders = std::move(folders), .ruleIds = allRuleIds()}),
      precompiler_(loop),
      setup_{loop, project_.folders(), defaultCacheFolder(),
             [this](const Job& job, std::vector<std::string> prefixes) {
               precompiler_.request(job, std::move(prefixes));
             }},
      onReport_(std::move(onReport)),
      index_(setup_, project_.options(), [this] { link(); }) {}

void Workspace::open(const std::string& file, std::string text) {
  const bool changed = project_.forgetIfChanged();
  if (changed) index_.forgetBuildDescriptions();
  change(file, std::make_shared<const std::string>(std::move(text)));
  // An open header may find a better unit in the new file.
  assignUnits([&](const std::string& each) {
    return changed || each == file || (file.ends_with(".cu") && !each.ends_with(".cu"));
  });
}

void Workspace::change(const std::string& file, std::shared_ptr<const std::string> text) {
  texts_[file] = std::move(text);
  lastChange_ = std::chrono::steady_clock::now();
  updateReadersOf(file);
}

void Workspace::close(const std::string& file) {
  texts_.erase(file);
  contexts_.erase(file);
  assignUnits([](const std::string&) { return false; });
  updateReadersOf(file);
  linkAfresh();
}

void Workspace::assignUnits(llvm::function_ref<bool(const std::string&)> isAffected) {
  for (const auto& [file, text] : texts_) {
    if (!isAffected(file)) continue;
    contexts_.erase(file);
    if (auto settings = project_.unitFor(file, texts_)) contexts_[file] = std::move(*settings);
  }
  std::erase_if(units_, [&](const auto& unit) {
    return llvm::none_of(contexts_,
                         [&](const auto& context) { return context.second == unit.second.checker->settings(); });
  });
  for (const auto& [file, settings] : contexts_) {
    Unit& unit = units_[settings.unit];
    if (unit.checker != nullptr) continue;
    unit.checker = std::make_unique<UnitChecker>(setup_, settings, Urgency::Live, [this, &unit] { reported(unit); });
    update(unit);
  }
}

void Workspace::update(Unit& unit) { unit.checker->update(texts_, unit.linkFaults); }

void Workspace::reported(Unit& unit) {
  const bool isComplete = unit.checker->isComplete();
  const bool isLinkageNew = isComplete && unit.checker->takeLinkageChange();
  linkChanges_ += isLinkageNew ? 1 : 0;
  onReport_();
  if (!isComplete) return;
  // The faults of other units may point into this one's text.
  if (isLinkageNew || llvm::any_of(units_, [](const auto& each) { return !each.second.linkFaults.empty(); })) link();
  // A path may have changed since the workers read it. With no stamp, the next look at the disk asks them.
  for (const std::string& input : watchedFor(*unit.checker)) {
    if (!texts_.contains(input)) unit.stamps.try_emplace(input);
  }
}

void Workspace::linkAfresh() {
  ++linkChanges_;
  link();
}

void Workspace::link() {
  linksAgain_ = std::exchange(isLinking_, true);
  if (linksAgain_) return;
  Index::OpenUnits open;
  for (auto& [name, unit] : units_) {
    if (unit.checker->isComplete()) unit.linkage = std::make_shared<const Linkage>(unit.checker->linkage());
    open[name] = {unit.checker->settings(), unit.linkage};
  }
  index_.link(texts_, std::move(open), [this, changes = linkChanges_](Index::Faults faults) {
    isLinking_ = false;
    for (auto& [name, unit] : units_) {
      const auto found = faults.find(name);
      if (found == faults.end() || changes != linkChanges_) continue;
      unit.linkedAt = changes;
      if (std::exchange(unit.linkFaults, found->second) != found->second) update(unit);
    }
    if (linksAgain_) link();
    onReport_();
  });
}

bool Workspace::isLinked(const Unit& unit) const {
  if (unit.linkedAt != linkChanges_ || unit.linkage == nullptr) return false;
  // An edit to another unit may be about to add or remove a definition.
  return (unit.linkage->needs.empty() && unit.linkFaults.empty()) ||
         llvm::all_of(units_, [](const auto& each) { return each.second.checker->isComplete(); });
}

bool Workspace::isUserResting() const {
  return std::chrono::steady_clock::now() - lastChange_ > std::chrono::seconds(2) &&
         llvm::all_of(units_, [](const auto& each) { return each.second.checker->isComplete(); });
}

void Workspace::useSpareTime() {
  if (!units_.empty() && isUserResting()) index_.growInBackground();
}

void Workspace::updateReadersOf(const std::string& file) {
  for (auto& [name, unit] : units_) {
    // While it parses, a unit may come to read any file.
    if (unit.checker->reads(file) || !unit.checker->isComplete() || unitFor(file) == unit.checker.get()) update(unit);
  }
}

void Workspace::noticeChangesOnDisk() {
  const bool isRedescribed = project_.forgetIfChanged();
  if (isRedescribed) index_.forgetBuildDescriptions();
  // Units that are not open may have changed.
  if (!units_.empty() && (isRedescribed || isUserResting())) link();
  // With its includes, a unit may gain or lose an open header.
  bool includesDiffer = false;
  for (auto& [name, unit] : units_) {
    if (!unit.checker->isComplete()) continue;
    const std::vector<std::string> inputs = unit.checker->inputs();
    includesDiffer |= std::exchange(unit.inputs, inputs) != inputs;
  }
  assignUnits([&](const std::string& file) {
    // An include that has just been typed may need another inferred folder.
    const UnitChecker* unit = unitFor(file);
    const bool mayInferMore = unit != nullptr && !unit->settings().described && lacksHeader(*unit);
    return isRedescribed || mayInferMore || (includesDiffer && !file.ends_with(".cu"));
  });
  for (auto& [name, unit] : units_) {
    bool isStale = false;
    for (auto& [file, stamp] : unit.stamps) {
      const std::string now = fileStamp(file);
      isStale |= std::exchange(stamp, now) != now && !texts_.contains(file);
    }
    if (isStale) update(unit);
  }
}

void Workspace::noticeNewFiles() {
  project_.forgetFileLists();
  linkAfresh();
  noticeChangesOnDisk();
  for (auto& [name, unit] : units_) {
    if (lacksHeader(*unit.checker)) update(unit);
  }
}

bool Workspace::lacksToolkit() const {
  return llvm::any_of(contexts_, [](const auto& context) { return !context.second.toolkit.found(); });
}

UnitChecker* Workspace::unitNamed(const std::string& unit) const {
  const auto found = units_.find(unit);
  return found != units_.end() ? found->second.checker.get() : nullptr;
}

UnitChecker* Workspace::unitFor(const std::string& file) const {
  const auto context = contexts_.find(file);
  return context != contexts_.end() ? unitNamed(context->second.unit) : nullptr;
}

bool Workspace::hasReported(const std::string& file) const {
  const UnitChecker* own = unitFor(file);
  return own == nullptr || own->hasReported();
}

bool Workspace::isComplete(const std::string& file) const {
  const UnitChecker* own = unitFor(file);
  const bool isIncluded = own == nullptr || own->settings().unit != file;
  return llvm::all_of(llvm::make_second_range(units_), [&](const Unit& unit) {
    const UnitChecker& checker = *unit.checker;
    return (checker.isComplete() && isLinked(unit)) ||
           (&checker != own && !checker.reads(file) && (checker.knowsInputs() || !isIncluded));
  });
}

std::vector<ShownFinding> Workspace::findingsIn(const std::string& file) const {
  std::vector<ShownFinding> shown;
  std::map<std::pair<Range, std::string>, std::size_t> indexOf;
  const auto addFrom = [&](const UnitChecker& unit) {
    for (Finding& finding : unit.findings()) {
      const bool isBrought = finding.entry && finding.entry->file == file && !texts_.contains(finding.range.file);
      // One unit may use what another does not.
      const bool isUnusedElsewhere = finding.severity == Severity::Information && &unit != unitFor(file);
      if ((finding.range.file != file && !isBrought) || isUnusedElsewhere) continue;
      const Range place = isBrought && finding.entry ? *finding.entry : finding.range;
      // Of all that a header brings to one line, the gravest finding of each rule stands for the rest.
      const auto [known, isNew] = indexOf.try_emplace({place, finding.rule}, shown.size());
      if (isNew) shown.emplace_back();
      if (isNew || finding.severity < shown[known->second].finding.severity)
        shown[known->second] = {std::move(finding), place, unit.settings().unit};
    }
  };
  for (const auto& [name, unit] : units_) {
    if (unit.checker->reads(file)) addFrom(*unit.checker);
  }
  return shown;
}

}  // namespace cudals
