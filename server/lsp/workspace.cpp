#include "server/lsp/workspace.h"

#include <llvm/Support/Path.h>

#include "analysis/base/cache.h"
#include "analysis/base/files.h"

namespace cudals {
namespace {

bool lacksHeader(const UnitChecker& unit) {
  return llvm::any_of(unit.findings(), [](const Finding& finding) { return finding.rule == "missing-include"; });
}

std::vector<std::string> watchedFor(const UnitChecker& unit) {
  std::vector<std::string> paths = unit.inputs();
  if (lacksHeader(unit)) llvm::append_range(paths, searchedFolders(unit.settings(), unit.inputs()));
  return paths;
}

}  // namespace

Workspace::Workspace(boost::asio::io_context& loop, ProjectOptions options, std::function<void()> onReport)
    : project_(std::move(options)),
      precompiler_(loop),
      setup_{loop, project_.folders(), defaultCacheFolder(), std::bind_front(&Precompiler::request, &precompiler_),
             [this](const Job& job) { precompiler_.requestToolkit(job, 1); }},
      onReport_(std::move(onReport)),
      pool_(setup_, texts_, [this](OpenUnit& unit) { reported(unit); }),
      linking_(setup_, project_.options(), texts_, pool_, onReport_) {}

void Workspace::open(const std::string& file, std::shared_ptr<const std::string> text) {
  const bool changed = forgetDescriptionsIfChanged();
  change(file, std::move(text));
  // An open header may find a better unit in the new file.
  assignUnits([&](const std::string& each) {
    return changed || each == file || (file.ends_with(".cu") && !each.ends_with(".cu"));
  });
}

void Workspace::change(const std::string& file, std::shared_ptr<const std::string> text) {
  texts_[file] = std::move(text);
  lastChange_ = std::chrono::steady_clock::now();
  outdateReadersOf(file);
  use(file);
}

void Workspace::close(const std::string& file) {
  texts_.erase(file);
  contexts_.erase(file);
  assignUnits([](const std::string&) { return false; });
  outdateReadersOf(file);
  linking_.outdate();
}

UnitChecker* Workspace::use(const std::string& file) {
  const auto context = contexts_.find(file);
  if (context == contexts_.end()) return nullptr;
  OpenUnit& unit = pool_.units().at(context->second.unit);
  pool_.use(unit);
  return unit.checker.get();
}

void Workspace::hasten(const std::string& file) {
  const UnitChecker* own = unitFor(file);
  const bool needsAll = own != nullptr && linking_.dependsOnOthers(pool_.units().at(own->settings().unit));
  for (auto& [name, unit] : pool_.units()) {
    if (!unit.isBehind || unit.isWanted || (!needsAll && !concerns(unit, file))) continue;
    unit.isWanted = true;
    pool_.outdate(unit);
  }
}

bool Workspace::forgetDescriptionsIfChanged() {
  if (!project_.forgetIfChanged()) return false;
  isChangedFromElsewhere_ = true;
  linking_.index().forgetBuildDescriptions();
  linking_.outdate();
  return true;
}

void Workspace::assignUnits(llvm::function_ref<bool(const std::string&)> isAffected) {
  for (const auto& [file, text] : texts_) {
    if (!isAffected(file)) continue;
    contexts_.erase(file);
    if (auto settings = project_.unitFor(file, texts_)) contexts_[file] = std::move(*settings);
  }
  const auto wanted = llvm::make_pointer_range(llvm::make_second_range(contexts_));
  pool_.keepOnly({wanted.begin(), wanted.end()});
}

void Workspace::reported(OpenUnit& unit) {
  if (unit.checker->isComplete()) linking_.unitCompleted(unit);
  onReport_();
  if (!unit.checker->isComplete()) return;
  // A path may have changed since the workers read it. With no stamp, the next look at the disk asks them.
  for (const std::string& input : watchedFor(*unit.checker)) {
    if (!texts_.contains(input)) unit.stamps.try_emplace(input);
  }
  if (!unit.libraries.isEmpty() && !unit.checker->isFreshlyParsed()) return;
  for (const std::string& input : unit.checker->libraryInputs()) unit.libraries.add(input);
}

bool Workspace::isUserResting() const {
  return std::chrono::steady_clock::now() - lastChange_ > std::chrono::seconds(2);
}

void Workspace::useSpareTime() {
  if (!pool_.units().empty() && isUserResting() && !pool_.catchUp()) linking_.index().growInBackground();
}

void Workspace::outdateReadersOf(const std::string& file) {
  for (const std::string& other : llvm::make_first_range(contexts_))
    isChangedFromElsewhere_ |= other != file && unitFor(other) != nullptr && unitFor(other)->reads(file);
  for (auto& [name, unit] : pool_.units()) {
    // While it parses, a unit may come to read any file.
    if (unit.checker->reads(file) || !unit.checker->isComplete() || unitFor(file) == unit.checker.get())
      pool_.outdate(unit);
  }
}

void Workspace::noticeChangesOnDisk() {
  const bool isRedescribed = forgetDescriptionsIfChanged();
  // Units that are not open may have changed.
  if (!pool_.units().empty() && isUserResting()) linking_.refresh();
  // With its includes, a unit may gain or lose an open header.
  bool includesDiffer = false;
  for (auto& [name, unit] : pool_.units()) {
    if (!unit.checker->isComplete()) continue;
    const std::vector<std::string> inputs = unit.checker->inputs();
    includesDiffer |= std::exchange(unit.inputs, inputs) != inputs;
  }
  // Listing a large workspace takes a while.
  constexpr unsigned looksBetweenListings = 3;
  if (isUserResting() && ++looksAtRest_ % looksBetweenListings == 0) project_.forgetFileLists();
  assignUnits([&](const std::string& file) {
    // An include that has just been typed may need another inferred folder.
    const UnitChecker* unit = unitFor(file);
    const bool mayInferMore = unit != nullptr && !unit->settings().described && lacksHeader(*unit);
    return isRedescribed || mayInferMore || (includesDiffer && !file.ends_with(".cu"));
  });
  noticeChangedInputs();
}

void Workspace::noticeChangedInputs() {
  for (auto& [name, unit] : pool_.units()) {
    // Workers look again only at the user's own files.
    bool isStale = unit.checker->isComplete() && unit.libraries.takeChange(texts_);
    if (isStale) unit.checker->release();
    unit.isWanted |= isStale;
    isChangedFromElsewhere_ |= isStale;
    for (auto& [file, stamp] : unit.stamps) {
      const std::string before = std::exchange(stamp, fileStamp(file));
      if (before == stamp || texts_.contains(file)) continue;
      isStale = true;
      isChangedFromElsewhere_ |= !before.empty();
    }
    if (isStale) pool_.outdate(unit);
  }
}

void Workspace::noticeNewFiles() {
  project_.forgetFileLists();
  linking_.outdate();
  noticeChangesOnDisk();
  for (auto& [name, unit] : pool_.units()) {
    if (lacksHeader(*unit.checker)) pool_.outdate(unit);
  }
}

bool Workspace::lacksToolkit() const {
  return llvm::any_of(contexts_, [](const auto& context) { return context.second.lacksToolkit(); });
}

UnitChecker* Workspace::unitNamed(const std::string& unit) const {
  const auto found = pool_.units().find(unit);
  return found != pool_.units().end() ? found->second.checker.get() : nullptr;
}

UnitChecker* Workspace::unitFor(const std::string& file) const {
  const auto context = contexts_.find(file);
  return context != contexts_.end() ? unitNamed(context->second.unit) : nullptr;
}

bool Workspace::hasReported(const std::string& file) const {
  const UnitChecker* own = unitFor(file);
  return own == nullptr || (own->hasReported() && !pool_.units().at(own->settings().unit).isBehind);
}

bool Workspace::concerns(const OpenUnit& unit, const std::string& file) const {
  const UnitChecker* own = unitFor(file);
  const bool isIncluded = own == nullptr || own->settings().unit != file;
  return unit.checker.get() == own || unit.checker->reads(file) || (isIncluded && !unit.checker->knowsInputs());
}

bool Workspace::isComplete(const std::string& file) const {
  return llvm::all_of(llvm::make_second_range(pool_.units()), [&](const OpenUnit& unit) {
    return !concerns(unit, file) || (unit.isComplete() && linking_.isLinked(unit));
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
  for (const auto& [name, unit] : pool_.units()) {
    // What a unit without workers once found in an open header may have been edited away.
    if (unit.checker->reads(file) && (!unit.isBehind || unit.checker.get() == unitFor(file))) addFrom(*unit.checker);
  }
  return shown;
}

}  // namespace cudals
