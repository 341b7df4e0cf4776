#include "server/cli/selection.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/driver/analyzer.h"
#include "server/cli/folder_survey.h"

namespace cudals {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;
using llvm::StringRef;

bool canStandAlone(StringRef file) { return file.ends_with(".cu") || file.ends_with(".cuh"); }

std::string flagsBeyond(const BuildSettings& settings, const BuildSettings& first) {
  std::vector<std::string> flags;
  llvm::copy_if(settings.languageFlags, std::back_inserter(flags),
                [&](const std::string& flag) { return !llvm::is_contained(first.languageFlags, flag); });
  return llvm::join(flags, " ");
}

bool lacksHeader(const wire::Record& record) {
  return llvm::any_of(record.findings, [](const Finding& finding) { return finding.rule == "missing-include"; });
}

/// Whether nothing of the unit could be read, as when its parser has crashed.
bool isUnread(const wire::Record& record) {
  return record.linkage.isPartial && record.findings.size() == 1 && record.findings[0].rule == notCheckedId &&
         record.findings[0].range.end == 0;
}

}  // namespace

bool Selection::addFolder(const std::string& folder) {
  FolderSurvey survey = surveyFolder(project_, folder);
  findDatabasesAbove(joinPath(folder, "any"));
  for (const std::string& file : llvm::concat<const std::string>(survey.sources, survey.plain)) {
    if (!isHeader(file)) findDatabasesAbove(file);
  }
  std::set<std::string> files = std::move(survey.sources);
  for (const CompileDatabase* database : databases_) {
    for (const auto& [unit, command] : *database) {
      if (isInside(unit, folder) || isInside(project_.placeOf(unit), folder) || survey.plain.contains(unit))
        files.insert(unit);
    }
  }
  bool holdsUnits = !survey.openCl.empty();
  for (const std::string& file : files) {
    if (project_.isExcluded(file)) continue;
    const std::optional<std::vector<BuildSettings>> commands = listedSettings(file);
    if (commands && commands->empty()) {
      if (file.ends_with(".cu")) passedOver_.emplace(file, Omission::NotBuiltAsCuda);
    } else if (!fs::is_regular_file(file)) {
      if (commands && commands->front().isCuda) passedOver_[file] = Omission::Missing;
    } else {
      holdsUnits = true;
      wanted_.insert(file);
      if (commands) addTargets(*commands, file);
    }
  }
  for (const std::string& file : survey.openCl) addFile(file);
  plain_.merge(survey.plain);
  passedOver_.merge(survey.passedOver);
  return holdsUnits;
}

std::optional<Omission> Selection::addFile(const std::string& file) {
  if (!fs::is_regular_file(file))
    return passedOver_[file] = fs::exists(file) ? Omission::Unreadable : Omission::Missing;
  if (project_.isExcluded(file)) return passedOver_[file] = Omission::Excluded;
  if (const auto commands = listedSettings(file); commands && !commands->empty() && !file.ends_with(".cl")) {
    addTargets(*commands, file);
  } else if (const std::optional<BuildSettings> unit = project_.unitFor(file, noTexts_); !unit) {
    return passedOver_[file] = Omission::NotCuda;
  } else if (unit->unit == file) {
    addTargets({*unit}, file);
  } else {
    addIncluder(*unit, file);
  }
  wanted_.insert(file);
  return std::nullopt;
}

void Selection::findDatabasesAbove(const std::string& file) {
  const std::string place = project_.placeOf(file);
  const std::string top = project_.workspaceFolderOf(file);
  for (StringRef folder = paths::parent_path(place); isInside(folder, top) && searchedFolders_.emplace(folder).second;
       folder = paths::parent_path(folder))
    databases_.insert(&project_.descriptions().databaseFor(folder, top));
}

std::optional<std::vector<BuildSettings>> Selection::listedSettings(const std::string& file) {
  findDatabasesAbove(file);
  // The command that the editor uses comes first.
  llvm::SetVector<const CompileDatabase*> listing;
  listing.insert(&project_.databaseFor(file));
  listing.insert_range(llvm::make_filter_range(databases_, [&](const auto* each) { return each->contains(file); }));
  std::optional<std::vector<BuildSettings>> all;
  for (const CompileDatabase* database : listing) {
    if (!database->contains(file)) continue;
    std::vector<BuildSettings>& distinct = all ? *all : all.emplace();
    for (BuildSettings& settings : project_.cudaSettingsIn(*database, file, graph_)) {
      if (!llvm::is_contained(distinct, settings)) distinct.push_back(std::move(settings));
    }
  }
  return all;
}

void Selection::addTargets(const std::vector<BuildSettings>& commands, const std::string& file) {
  for (const BuildSettings& settings : commands) {
    const auto known = llvm::find_if(targets_, [&](const Target& each) { return each.unit == settings; });
    Target& target =
        known != targets_.end()
            ? *known
            : targets_.emplace_back(Target{.unit = settings, .ownFlags = flagsBeyond(settings, commands[0])});
    if (settings.unit == file) {
      target.isAskedFor = true;
    } else if (!llvm::is_contained(target.headers, file)) {
      target.headers.push_back(file);
    }
  }
}

void Selection::addIncluder(const BuildSettings& includer, const std::string& file) {
  addTargets(listedSettings(includer.unit).value_or(std::vector{includer}), file);
}

bool Selection::revise(RecordOf recordOf) {
  isParsed_ = true;
  dropFalseUnits(recordOf);
  noteWhatWasRead(recordOf);
  std::set<std::string> unread;
  for (const std::string& file : wanted_) {
    if (read_.contains(file) || passedOver_.contains(file)) continue;
    if (!canStandAlone(file)) {
      passedOver_[file] = Omission::NotCuda;
    } else if (!readAsSystem_.contains(file)) {
      unread.insert(file);
    }
  }
  return !unread.empty() && (addIncludersFromElsewhere(unread) || addAsUnits(unread));
}

void Selection::dropFalseUnits(RecordOf recordOf) {
  std::map<StringRef, std::vector<const Target*>> readers;
  for (const Target& target : targets_) {
    for (const StringRef file : llvm::split(recordOf(target).inputs, '\0')) {
      if (target.isAskedFor && file.ends_with(".cu") && file != target.unit.unit) readers[file].push_back(&target);
    }
  }
  std::set<std::string> dropped;
  for (const Target& target : targets_) {
    if (!target.isTentative) continue;
    const std::string& file = target.unit.unit;
    // Of two files that include each other, one stays.
    if (llvm::any_of(readers[file], [&](const Target* reader) { return !dropped.contains(reader->unit.unit); })) {
      dropped.insert(file);
    } else if (needsItsIncluder(target, recordOf(target))) {
      dropped.insert(file);
      passedOver_[file] = Omission::NeedsIncluder;
    } else if (lacksHeader(recordOf(target)) && !project_.databaseFor(file).empty()) {
      // A build leaves out the parts whose libraries are not installed.
      dropped.insert(file);
      passedOver_[file] = Omission::NeedsHeader;
    }
  }
  std::erase_if(targets_, [&](const Target& each) { return each.isTentative && dropped.contains(each.unit.unit); });
}

/// Whether the target lacks a name that stands in a unit whose `#include` of it is inactive.
bool Selection::needsItsIncluder(const Target& target, const wire::Record& record) {
  const std::string& file = target.unit.unit;
  std::vector<std::string> names;
  for (const Finding& finding : record.findings) {
    const Range& range = finding.range;
    if (finding.rule == "undeclared-name")
      names.push_back(StringRef(graph_.textOf(range.file)).slice(range.begin, range.end).str());
  }
  if (names.empty()) return false;
  const std::set<std::string> own = graph_.includedBy(target.unit);
  return llvm::any_of(targets_, [&](const Target& other) {
    std::set<std::string> files = graph_.includedBy(other.unit);
    if (files.erase(file) == 0) return false;
    files.insert(other.unit.unit);
    return llvm::any_of(files, [&](const std::string& each) {
      return !own.contains(each) && hasAnyToken(graph_.textOf(each), llvm::to_vector_of<StringRef>(names));
    });
  });
}

void Selection::noteWhatWasRead(RecordOf recordOf) {
  read_.clear();
  readAsSystem_.clear();
  readInPart_.clear();
  for (const Target& target : targets_) {
    const wire::Record& record = recordOf(target);
    if (isUnread(record)) {
      for (const std::string& file : target.headers) passedOver_[file] = Omission::Unreadable;
      if (target.isAskedFor) passedOver_[target.unit.unit] = Omission::Unreadable;
      continue;
    }
    for (const StringRef file : llvm::split(record.inputs, '\0')) {
      if (target.isAskedFor || llvm::is_contained(target.headers, file)) read_.emplace(file);
    }
    for (const StringRef file : llvm::split(record.libraryInputs, '\0')) {
      if (canStandAlone(file)) readAsSystem_.emplace(file);
    }
    const auto stopsShort = [](const Finding& each) {
      return each.rule == notCheckedId || each.rule == "missing-include" || each.rule == "opencl-build-option";
    };
    if (target.isAskedFor && llvm::any_of(record.findings, stopsShort)) readInPart_.insert(target.unit.unit);
  }
}

/// A unit that lies outside the folders, or is excluded, may include a file inside them.
bool Selection::addIncludersFromElsewhere(const std::set<std::string>& unread) {
  if (std::exchange(hasLookedElsewhere_, true)) return false;
  std::set<std::string> elsewhere;
  for (const CompileDatabase* database : databases_) llvm::set_union(elsewhere, cudaUnitsOf(*database));
  const bool isUndescribed = elsewhere.empty();
  for (const auto& [file, reason] : passedOver_) {
    if (isUndescribed && reason == Omission::Excluded && file.ends_with(".cu")) elsewhere.insert(file);
  }
  std::set<std::string> placed;
  for (const std::string& unit : elsewhere) {
    if (wanted_.contains(unit) || placed.size() == unread.size()) continue;
    const BuildSettings settings = project_.settingsFor(unit, graph_);
    for (const std::string& file : graph_.includedBy(settings)) {
      if (unread.contains(file) && placed.insert(file).second) addIncluder(settings, file);
    }
  }
  return !placed.empty();
}

/// The files that others among them seem to include wait for the next round.
bool Selection::addAsUnits(const std::set<std::string>& unread) {
  std::vector<BuildSettings> units;
  std::set<std::string> included;
  for (const std::string& file : unread) {
    BuildSettings settings = project_.settingsFor(file, graph_);
    if (!settings.isCuda) {
      passedOver_[file] = Omission::NotBuiltAsCuda;
      continue;
    }
    included.merge(graph_.includedBy(units.emplace_back(std::move(settings))));
  }
  const auto isIncluded = [&](const BuildSettings& unit) { return included.contains(unit.unit); };
  if (!units.empty() && llvm::all_of(units, isIncluded)) included.erase(units.front().unit);
  for (BuildSettings& unit : units) {
    if (!isIncluded(unit)) targets_.push_back({.unit = std::move(unit), .isAskedFor = true, .isTentative = true});
  }
  return !units.empty();
}

Tally Selection::tally() {
  Tally tally{.checkedInPart = readInPart_};
  const auto leaveOut = [&](const std::string& file, Omission reason) {
    const bool isSystems = readAsSystem_.contains(file) && reason == Omission::NotIncluded;
    if (!read_.contains(file)) tally.leftOut.emplace(file, isSystems ? Omission::SystemHeader : reason);
  };
  for (const auto& [file, reason] : passedOver_) {
    if (isParsed_ || reason != Omission::NotIncluded) leaveOut(file, reason);
  }
  for (const std::string& file : wanted_) {
    if (read_.contains(file)) tally.checked.insert(file);
    leaveOut(file, isParsed_ ? Omission::NotIncluded : Omission::FaultyDescription);
  }
  for (const std::string& file : plain_) {
    if (isParsed_ && !read_.contains(file) && graph_.showsCuda(file))
      leaveOut(file, isHeader(file) ? Omission::NotIncluded : Omission::NotBuiltAsCuda);
  }
  return tally;
}

}  // namespace cudals
