#include "analysis/build/project.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "analysis/build/include_graph.h"
#include "analysis/build/toolkit.h"
#include "analysis/files.h"
#include "analysis/text.h"

namespace cudals {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;
using llvm::StringRef;

constexpr StringRef databaseName = "compile_commands.json";

/// Visits what lies below `folder`, to a depth, passing over hidden folders.
void visitBelow(const std::string& folder, int depth, llvm::function_ref<void(const fs::directory_entry&)> visit) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; entry != end;
       entry.increment(error)) {
    const bool hidden = paths::filename(entry->path()).starts_with(".");
    if (hidden || entry.level() + 1 >= depth) entry.no_push();
    if (!hidden) visit(*entry);
  }
}

std::vector<std::string> cudaSourcesBelow(const std::string& folder) {
  constexpr int deepest = 32;
  std::vector<std::string> sources;
  visitBelow(folder, deepest, [&](const fs::directory_entry& entry) {
    const StringRef path = entry.path();
    if (path.ends_with(".cu") && !path.contains("CMakeFiles")) sources.push_back(realPath(path));
  });
  llvm::sort(sources);
  return sources;
}

/// Orders `files` so that those nearest to `file` in the tree come first.
void sortByNearness(std::vector<std::string>& files, StringRef file) {
  const auto shared = [&](StringRef other) { return std::ranges::mismatch(file, other).in1 - file.begin(); };
  llvm::stable_sort(files, [&](StringRef a, StringRef b) { return shared(a) > shared(b); });
}

/// A quick test that spares reading the command of every plain C++ unit.
bool mayBeCuda(StringRef unit, const Command& command) {
  return unit.ends_with(".cu") ||
         llvm::any_of(command.words, [](StringRef word) { return word.contains("nvcc") || word.ends_with("cuda"); });
}

std::vector<std::string> cudaUnitsOf(const CompileDatabase& database) {
  std::vector<std::string> units;
  for (const auto& [unit, command] : database) {
    if (mayBeCuda(unit, command) && (unit.ends_with(".cu") || readCommand(command, unit).isCuda)) units.push_back(unit);
  }
  return units;
}

bool isHeader(StringRef file) {
  return !llvm::is_contained({".cu", ".c", ".cc", ".cpp", ".cxx", ".c++"}, paths::extension(file));
}

std::vector<std::string> flagsFromEnvironment(StringRef variable) {
  return splitCommandLine(llvm::sys::Process::GetEnv(variable).value_or(""));
}

}  // namespace

std::string Project::locateDatabase(const std::string& folder) const {
  std::string direct = joinPath(folder, databaseName);
  if (folder == options_.buildFolder || fs::exists(direct)) return direct;
  std::string best;
  visitBelow(folder, 1, [&](const fs::directory_entry& entry) {
    const StringRef name = paths::filename(entry.path());
    if (!name.contains_insensitive("build") && name != "out") return;
    // Presets keep a folder for each configuration: build/release, out/build/x64-debug.
    const auto consider = [&](const std::string& candidate) {
      const std::string path = joinPath(candidate, databaseName);
      if (fs::exists(path) && (best.empty() || std::pair(path.size(), path) < std::pair(best.size(), best)))
        best = path;
    };
    consider(entry.path());
    if (best.empty()) visitBelow(entry.path(), 2, [&](const fs::directory_entry& inner) { consider(inner.path()); });
  });
  return best;
}

const CompileDatabase* Project::databaseIn(const std::string& folder) {
  const auto [known, isNew] = descriptions_.try_emplace(folder);
  Description& description = known->second;
  if (isNew) description.path = locateDatabase(folder);
  if (description.path.empty()) return nullptr;
  if (isNew) {
    description.stamp = fileStamp(description.path);
    if (auto database = readCompileDatabase(description.path)) {
      description.database = std::move(*database);
    } else {
      problems_.push_back(compose("{} is not a valid compilation database: {}", description.path,
                                  llvm::toString(database.takeError())));
    }
  }
  return &description.database;
}

const CompileDatabase& Project::databaseFor(StringRef folder) {
  if (!options_.buildFolder.empty()) return *databaseIn(options_.buildFolder);
  const std::string top = workspaceFolderOf(folder.str());
  for (; !folder.empty(); folder = paths::parent_path(folder)) {
    // Above the workspace only a database that lies right there counts: build folders there are other projects'.
    if (!isInside(folder, top) && !fs::exists(joinPath(folder, databaseName))) continue;
    if (const CompileDatabase* database = databaseIn(folder.str())) return *database;
  }
  static const CompileDatabase none;
  return none;
}

bool Project::forgetIfChanged() {
  const bool changed = llvm::any_of(descriptions_, [&](const auto& known) {
    const Description& description = known.second;
    return description.path.empty() ? !locateDatabase(known.first).empty()
                                    : fileStamp(description.path) != description.stamp;
  });
  if (changed) {
    descriptions_.clear();
    toolkits_.clear();
  }
  return changed;
}

std::string Project::workspaceFolderOf(const std::string& file) const {
  for (const std::string& folder : options_.folders) {
    if (isInside(file, folder)) return folder;
  }
  return fs::is_directory(file) ? file : paths::parent_path(file).str();
}

BuildSettings Project::settingsFor(const std::string& unit, const CompileDatabase& database) {
  auto listed = database.find(unit);
  const bool isListed = listed != database.end();
  if (!isListed) {
    std::vector<std::string> neighbours = cudaUnitsOf(database);
    sortByNearness(neighbours, unit);
    if (!neighbours.empty()) listed = database.find(neighbours.front());
  }
  Command command = listed != database.end() ? listed->second : Command{realPath("."), {"nvcc"}};
  const auto compiler = llvm::find_if(command.words, [](StringRef word) { return word.contains("nvcc"); });
  if (compiler != command.words.end()) {
    const std::vector<std::string> first = flagsFromEnvironment("NVCC_PREPEND_FLAGS");
    command.words.insert(compiler + 1, first.begin(), first.end());
    command.words.erase(llvm::find(command.words, "&&"), command.words.end());
    llvm::append_range(command.words, flagsFromEnvironment("NVCC_APPEND_FLAGS"));
  }
  llvm::append_range(command.words, options_.extraFlags);

  BuildSettings settings = readCommand(command, unit);
  // A neighbour's command does not make a C++ file CUDA.
  if (!isListed)
    settings.isCuda = unit.ends_with(".cu") || unit.ends_with(".cuh") || (database.empty() && settings.isCuda);
  settings.described = isListed || options_.flagsAreComplete;
  const auto [toolkit, isNew] = toolkits_.try_emplace(settings.compiler);
  if (isNew) toolkit->second = findToolkit(settings.compiler);
  settings.toolkit = toolkit->second;
  if (!settings.described) settings.extendedLambda = true;
  if (settings.architectures.empty()) {
    settings.architectureIsGuess |= !settings.described;
    settings.architectures = {settings.architectureIsGuess ? guessedArchitecture(settings.toolkit)
                                                           : defaultArchitecture(settings.toolkit)};
  }
  return settings;
}

std::optional<BuildSettings> Project::includerOf(const std::string& header, const CompileDatabase& database,
                                                 const Texts& unsaved) {
  std::vector<std::string> candidates = cudaUnitsOf(database);
  if (candidates.empty()) candidates = cudaSourcesBelow(workspaceFolderOf(header));
  sortByNearness(candidates, header);
  // An open unit is parsed anyway, and is the one that the user has in mind.
  for (const auto& [open, text] : unsaved) {
    if (open.ends_with(".cu") || llvm::is_contained(candidates, open)) candidates.insert(candidates.begin(), open);
  }
  IncludeGraph graph(unsaved);
  for (const std::string& candidate : candidates) {
    if (candidate == header) continue;
    BuildSettings settings = settingsFor(candidate, database);
    if (graph.includedBy(settings).contains(header)) return settings;
  }
  return std::nullopt;
}

std::optional<BuildSettings> Project::unitFor(const std::string& file, const Texts& unsaved) {
  const CompileDatabase& database = databaseFor(paths::parent_path(file));
  if (database.contains(file)) {
    BuildSettings settings = settingsFor(file, database);
    return settings.isCuda ? std::optional(settings) : std::nullopt;
  }
  const bool isCudaSource = file.ends_with(".cu");
  if (isHeader(file) || (isCudaSource && !database.empty())) {
    if (auto includer = includerOf(file, database, unsaved)) return includer;
  }
  BuildSettings settings = settingsFor(file, database);
  return settings.isCuda ? std::optional(settings) : std::nullopt;
}

std::vector<std::string> Project::unitsBelow(const std::string& folder) {
  std::vector<std::string> units = cudaUnitsOf(databaseFor(folder));
  std::erase_if(units, [&](const std::string& unit) { return !isInside(unit, folder); });
  if (!units.empty()) return units;

  const std::vector<std::string> sources = cudaSourcesBelow(folder);
  const Texts none;
  IncludeGraph graph(none);
  std::set<std::string> included;
  for (const std::string& source : sources) {
    included.merge(graph.includedBy(settingsFor(source, databaseFor(paths::parent_path(source)))));
  }
  llvm::copy_if(sources, std::back_inserter(units),
                [&](const std::string& source) { return !included.contains(source); });
  return units;
}

}  // namespace cudals
