#include "server/index/closed_files.h"

#include <llvm/ADT/StringExtras.h>

#include "analysis/base/cache.h"
#include "analysis/base/files.h"
#include "analysis/base/raw_text.h"
#include "analysis/link/linker.h"
#include "server/index/storage.h"

namespace cudals {

LinkFaults ClosedFiles::link(const Texts& texts, const LinkedUnits& units, std::vector<ParseRequest>& requests) {
  scans_.lookAgain(texts);
  // A new file may be the cure.
  if (std::exchange(hasFaults_, false)) project_.forgetFileLists();
  Linker linker(project_, scans_, [&](const BuildSettings& unit) -> const Linkage* {
    if (const auto open = units.find(unit.unit); open != units.end()) return open->second.linkage.get();
    const wire::Record* record = records_.find({unit});
    return record != nullptr ? &record->linkage : nullptr;
  });
  LinkFaults faults;
  for (const auto& [name, unit] : units) {
    if (unit.linkage == nullptr) continue;
    LinkOutcome outcome = linker.link(unit.settings, *unit.linkage);
    hasFaults_ |= !outcome.faults.empty();
    if (outcome.missing.empty()) faults[name] = std::move(outcome.faults);
    for (BuildSettings& other : outcome.missing) {
      if (!units.contains(other.unit)) requests.push_back({std::move(other)});
    }
  }
  return faults;
}

const std::vector<std::string>& ClosedFiles::units() {
  if (units_) return *units_;
  std::vector<std::string>& all = units_.emplace();
  for (const std::string& folder : project_.folders()) llvm::append_range(all, project_.unitsBelow(folder));
  return all;
}

std::vector<std::string> ClosedFiles::filesOf(const BuildSettings& unit, IncludeGraph& graph) {
  std::vector<std::string> files = {unit.unit};
  if (const wire::Record* record = records_.find({unit})) {
    files.clear();
    for (const llvm::StringRef file : llvm::split(record->inputs, '\0')) files.push_back(file.str());
  } else {
    llvm::append_range(files, graph.includedBy(unit));
  }
  std::erase_if(files, [&](const std::string& file) {
    return llvm::none_of(project_.folders(), [&](const std::string& folder) { return isInside(file, folder); }) ||
           project_.isExcluded(file);
  });
  return files;
}

std::string ClosedFiles::outlineContext(const BuildSettings& unit, IncludeGraph& graph) {
  const std::optional<std::uint64_t> surroundings = records_.surroundingsOf({unit});
  if (!surroundings) return {};
  std::string context = wire::encode(Job{.settings = unit}) + std::to_string(*surroundings);
  // Of the unit's own text only the directives count, so that typing in it keeps the outlines of its headers.
  const std::string text = graph.textOf(unit.unit);
  for (const Directive& directive : directivesOf(text, /*leadingOnly=*/false)) context += directive.text;
  return digestOf(context);
}

std::string ClosedFiles::outlineEntry(const std::string& file, BuildSettings unit, const std::string& context,
                                      IncludeGraph& graph) {
  std::vector<std::string> key = {context, file, std::to_string(scans_.digestOf(file))};
  unit.unit = file;
  // The headers that it includes may have unsaved texts.
  for (const std::string& header : graph.includedBy(unit)) key.push_back(std::to_string(scans_.digestOf(header)));
  return cacheEntry(cacheFolder_, key) + ".outline";
}

std::shared_ptr<const Outline> ClosedFiles::outlineOf(const std::string& file, const std::string& entry) {
  auto& [known, outline] = outlines_[file];
  if (std::exchange(known, entry) != entry) {
    std::optional<Outline> stored = load<Outline>(entry);
    outline = stored ? std::make_shared<const Outline>(std::move(*stored)) : nullptr;
  }
  return outline;
}

Outlines ClosedFiles::outlines(const Texts& texts, const std::string& word, std::vector<ParseRequest>& requests) {
  scans_.lookAgain(texts);
  // Files may have been added.
  units_.reset();
  IncludeGraph graph(texts);
  Outlines found;
  std::set<std::string> seen;
  for (const std::string& unit : units()) {
    ParseRequest request{project_.settingsFor(unit, graph)};
    std::string context;
    for (std::string& file : filesOf(request.unit, graph)) {
      if (texts.contains(file) || !seen.insert(file).second || (!word.empty() && !scans_.mentions(file, word)))
        continue;
      if (context.empty()) context = outlineContext(request.unit, graph);
      if (auto outline = outlineOf(file, outlineEntry(file, request.unit, context, graph))) {
        found[file] = std::move(outline);
      } else {
        request.filesToOutline.push_back(std::move(file));
      }
    }
    if (!request.filesToOutline.empty()) requests.push_back(std::move(request));
  }
  return found;
}

std::optional<ParseRequest> ClosedFiles::visitNext() {
  if (visited_ >= units().size()) return std::nullopt;
  scans_.lookAgain({});
  IncludeGraph graph(scans_.unsaved());
  ParseRequest request{project_.settingsFor(units()[visited_++], graph)};
  const std::string context = outlineContext(request.unit, graph);
  llvm::copy_if(filesOf(request.unit, graph), std::back_inserter(request.filesToOutline), [&](const std::string& file) {
    return visitedFiles_.insert(file).second &&
           outlineOf(file, outlineEntry(file, request.unit, context, graph)) == nullptr;
  });
  return request.filesToOutline.empty() && records_.find({request.unit}) != nullptr ? std::nullopt
                                                                                    : std::optional(request);
}

void ClosedFiles::keep(const ParseRequest& request, const Texts& unsaved, UnitResult result) {
  scans_.lookAgain(unsaved);
  const bool isFromDisk = llvm::none_of(result.inputs, [&](const std::string& file) { return unsaved.contains(file); });
  records_.keep({request.unit}, result, isFromDisk);
  IncludeGraph graph(unsaved);
  const std::string context = outlineContext(request.unit, graph);
  for (auto& [file, outline] : result.outlines) {
    const std::string entry = outlineEntry(file, request.unit, context, graph);
    if (isFromDisk && !result.linkage.isPartial && !cacheFolder_.empty()) store(entry, outline);
    outlines_[file] = {entry, std::make_shared<const Outline>(std::move(outline))};
  }
}

void ClosedFiles::forgetBuildDescriptions() {
  project_ = Project(project_.options());
  units_.reset();
  visited_ = 0;
  visitedFiles_.clear();
}

}  // namespace cudals
