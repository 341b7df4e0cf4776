#include "analysis/link/programs.h"

#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/project/file_tree.h"

namespace cudals {
namespace {

namespace paths = llvm::sys::path;

bool isSource(llvm::StringRef file) {
  return isCOrCpp(file) ||
         llvm::is_contained({".f", ".f90", ".f95", ".for", ".cuf", ".s", ".asm", ".ptx", ".rs", ".mm"},
                            paths::extension(file).lower());
}

}  // namespace

Programs::Programs(Project& project, const CompileDatabase& database, std::string workspaceFolder, SourceScans& scans)
    : project_(project), database_(database), workspaceFolder_(std::move(workspaceFolder)), scans_(scans) {
  for (const auto& [unit, first] : database_) {
    for (const Command* command : first.all()) {
      std::vector<std::string>& units = targets_[command->target];
      const bool isNew = units.empty() || units.back() != unit;
      if (isNew && (command == &first || !command->target.empty())) units.push_back(unit);
    }
  }
}

const std::vector<std::string>& Programs::unitsWithoutTarget() {
  if (withoutTarget_) return *withoutTarget_;
  if (!database_.empty()) return withoutTarget_.emplace(targets_[""]);
  std::vector<std::string>& units = withoutTarget_.emplace(project_.unitsBelow(workspaceFolder_));
  llvm::copy_if(project_.pathsIn(workspaceFolder_), std::back_inserter(units), [&](const std::string& file) {
    return isCOrCpp(file) && !file.ends_with(".cu") && scans_.stampOf(file) != 0 && scans_.isRealPath(file);
  });
  llvm::sort(units);
  return units;
}

std::string Programs::mainAround(const std::string& unit) {
  const std::vector<std::string>& units = unitsWithoutTarget();
  for (llvm::StringRef folder = paths::parent_path(unit); isInside(folder, workspaceFolder_);
       folder = paths::parent_path(folder)) {
    const auto [known, isNew] = mains_.try_emplace(folder.str());
    std::vector<std::string>& mains = known->second;
    for (auto each = llvm::lower_bound(units, folder);
         isNew && each != units.end() && each->starts_with(folder) && mains.size() < 2; ++each) {
      if (isInside(*each, folder) && scans_.mainIn(*each) != SourceScans::Main::None) mains.push_back(*each);
    }
    if (!mains.empty())
      return mains.size() == 1 && scans_.mainIn(mains[0]) == SourceScans::Main::Surely ? mains[0] : "";
  }
  return {};
}

const LinkedProgram& Programs::make(const std::string& name, std::vector<std::string> units, bool isTarget) {
  LinkedProgram& program = programs_[name] = {.units = std::move(units), .isTarget = isTarget};
  for (const std::string& unit : program.units) {
    if (scans_.mainIn(unit) == SourceScans::Main::Surely) program.main = unit;
  }
  return program;
}

const LinkedProgram& Programs::ofTarget(const std::string& target) {
  const auto known = programs_.find(target);
  return known != programs_.end() ? known->second : make(target, targets_[target], true);
}

const LinkedProgram* Programs::of(const std::string& unit) {
  const auto listed = database_.find(unit);
  if (listed != database_.end() && !listed->second.target.empty()) return &ofTarget(listed->second.target);
  if (!std::ranges::binary_search(unitsWithoutTarget(), unit)) return nullptr;
  const std::string name = mainAround(unit);
  if (name.empty()) return nullptr;
  const auto known = programs_.find(name);
  const LinkedProgram& program = known != programs_.end() ? known->second : make(name, unitsAround(name), false);
  // So large a tree is seldom one program, and its units are too many to parse on a guess.
  constexpr std::size_t mostUndescribedUnits = 100;
  return database_.empty() && program.units.size() > mostUndescribedUnits ? nullptr : &program;
}

std::vector<std::string> Programs::unitsAround(const std::string& main) {
  std::vector<std::string> units;
  llvm::copy_if(unitsWithoutTarget(), std::back_inserter(units),
                [&](const std::string& each) { return mainAround(each) == main; });
  return units;
}

const std::vector<std::string>& Programs::allSources() {
  if (allSources_) return *allSources_;
  std::set<std::string> sources;
  for (const auto& [unit, command] : database_) sources.insert(unit);
  for (const std::string& file : project_.pathsIn(workspaceFolder_)) {
    if (isSource(file) && !sources.contains(file) && scans_.stampOf(file) != 0) sources.insert(realPath(file));
  }
  for (const auto& [file, text] : scans_.unsaved()) {
    if (isSource(file)) sources.insert(file);
  }
  for (const std::string& source : sources) scans_.scan(source);
  return allSources_.emplace(sources.begin(), sources.end());
}

}  // namespace cudals
