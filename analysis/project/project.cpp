#include "analysis/project/project.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/command/environment.h"
#include "analysis/project/command/targets.h"
#include "analysis/project/descriptions/script_hints.h"
#include "analysis/project/file_tree.h"
#include "analysis/project/open_cl.h"
#include "analysis/project/toolkit/host_compiler.h"
#include "analysis/project/toolkit/toolkit.h"

namespace cudals {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;
using llvm::StringRef;

std::vector<std::string> cudaSourcesBelow(const std::string& folder) {
  std::vector<std::string> sources;
  for (const std::string& path : pathsBelow(folder)) {
    if (path.ends_with(".cu")) sources.push_back(realPath(path));
  }
  return sources;
}

/// A quick test that spares reading the command of every plain C++ unit.
bool mayBeCuda(StringRef unit, const Command& command) {
  return unit.ends_with(".cu") ||
         llvm::any_of(command.words, [](StringRef word) { return word.contains("nvcc") || word.ends_with("cuda"); });
}

/// Takes from the build scripts only what is likely to remove false errors, and unlikely to add any.
void followHints(const ScriptHints& hints, IncludeGraph& graph, BuildSettings& settings) {
  settings.relaxedConstexpr |= hints.relaxedConstexpr;

  for (const std::string& folder : hints.includeFolders) settings.languageFlags.push_back("-iquote" + folder);
  std::string code;
  if (hints.isCpp20 || !hints.macros.empty()) {
    code = graph.textOf(settings.unit);
    for (const std::string& header : graph.includedBy(settings)) code += '\n' + graph.textOf(header);
  }
  // A script may build only some of its files that way.
  const auto shows = [&](StringRef sign) { return StringRef(code).contains(sign); };
  if (hints.isCpp20 && settings.standard == BuildSettings().standard &&
      llvm::any_of(std::array{"\nconcept ", "> concept ", "requires(", "requires (", "> requires ", "consteval ",
                              "<concepts>", "<span>", "<ranges>", "<bit>", "<numbers>", "<=>("},
                   shows))
    settings.standard = "c++20";
  for (const StringRef macro : hints.macros) {
    const StringRef name = macro.split('=').first;
    const auto isGiven = [&](StringRef flag) { return flag.consume_front("-D") && flag.split('=').first == name; };
    // Code that defines or tests a macro can do without it, unless the test leads to an `#error`.
    const auto isOptional = [&](StringRef line) {
      const StringRef rest = StringRef(code).substr(line.end() - code.data());
      return line.ltrim().starts_with("#") && !rest.ltrim(" \t\r\n#").starts_with("error") &&
             (conditionalDepthChange(line) > 0 ? findWord(line, name) != StringRef::npos
                                               : llvm::is_contained(llvm::ArrayRef(wordsOf(line)).take_front(2), name));
    };
    if (!name.empty() && findWord(code, name) != StringRef::npos && llvm::none_of(settings.languageFlags, isGiven) &&
        llvm::none_of(llvm::split(code, '\n'), isOptional))
      settings.languageFlags.push_back("-D" + macro.str());
  }
}

/// Away from Windows, a Visual Studio project is read with other system headers and another toolkit than it is built
/// with.
void adaptToThisSystem(BuildSettings& settings) {
  std::erase_if(settings.languageFlags, [](StringRef flag) {
    return llvm::is_contained({"-DWIN32", "-D_WIN32", "-DWIN64", "-D_WIN64", "-D_WINDOWS"}, flag.split('=').first);
  });
  const Architecture oldest = oldestArchitecture(settings.toolkit);
  std::erase_if(settings.architectures, [&](Architecture target) { return target < oldest; });
}

}  // namespace

std::vector<std::string> cudaUnitsOf(const CompileDatabase& database) {
  std::vector<std::string> units;
  for (const auto& [unit, command] : database) {
    if (mayBeCuda(unit, command) && (unit.ends_with(".cu") || readCommand(command, unit).isCuda)) units.push_back(unit);
  }
  return units;
}

std::string Project::placeOf(const std::string& file) const {
  for (StringRef part = file; !linksOutward_.empty() && !part.empty(); part = paths::parent_path(part)) {
    if (const auto link = linksOutward_.find(part); link != linksOutward_.end())
      return link->second + file.substr(part.size());
  }
  return file;
}

std::string Project::folderOf(const std::string& file) const { return paths::parent_path(placeOf(file)).str(); }

std::string Project::workspaceFolderOf(const std::string& file) const {
  const std::string place = placeOf(file);
  for (const std::string& folder : options_.folders) {
    if (isInside(place, folder)) return folder;
  }
  return fs::is_directory(file) ? file : paths::parent_path(file).str();
}

bool Project::forgetIfChanged() {
  if (!descriptions_.forgetIfChanged()) return false;
  toolkits_.clear();
  libraries_.clear();
  forgetFileLists();
  return true;
}

const CompileDatabase& Project::databaseFor(const std::string& file) {
  const std::string own = folderOf(file);
  const std::string top = workspaceFolderOf(file);
  const CompileDatabase& nearest = descriptions_.databaseFor(own, top);
  if (nearest.contains(file)) return nearest;
  for (StringRef folder = paths::parent_path(own); !nearest.empty() && isInside(folder, top);
       folder = paths::parent_path(folder)) {
    if (const CompileDatabase& outer = descriptions_.databaseFor(folder, top); outer.contains(file)) return outer;
  }
  // A workspace's build may have sources outside it.
  for (const std::string& folder : options_.folders) {
    if (const CompileDatabase& database = descriptions_.databaseFor(folder, folder); database.contains(file))
      return database;
  }
  return nearest;
}

const FileTree& Project::treeOf(const std::string& folder) {
  const auto [tree, isNew] = trees_.try_emplace(folder);
  if (!isNew) return tree->second;
  tree->second = treeBelow(folder, [&](const std::string& link) {
    // Bazel's links lead to its output, and to all libraries that it has fetched.
    return options_.followsLinks && !isExcluded(link) && !paths::filename(link).starts_with("bazel-");
  });
  for (const auto& [real, link] : tree->second.links) {
    const auto overlaps = [&](const std::string& each) { return isInside(real, each) || isInside(each, real); };
    if (options_.followsLinks && llvm::none_of(options_.folders, overlaps)) linksOutward_.emplace(real, link);
  }
  return tree->second;
}

Command Project::completed(Command command) const {
  command.words.erase(llvm::find(command.words, "&&"), command.words.end());
  addFlagsOfEnvironment(command);
  llvm::append_range(command.words, options_.extraFlags);
  return command;
}

Command Project::commandFor(const std::string& unit) {
  const CompileDatabase& database = databaseFor(unit);
  Command command{realPath("."), {"nvcc"}};
  if (const auto listed = database.find(unit); listed != database.end()) {
    command = listed->second;
    command.isOwn = true;
  } else if (std::vector<std::string> neighbours = cudaUnitsOf(database); !neighbours.empty()) {
    sortByNearness(neighbours, unit);
    command = database.at(neighbours.front());
    command.isBorrowed = true;
    command.origin = "the command for " + neighbours.front() + " in " + command.origin;
  } else if (const std::optional<Command> shared = descriptions_.flagsFileFor(folderOf(unit))) {
    command = *shared;
  }
  return completed(std::move(command));
}

BuildSettings Project::openClSettingsFor(const std::string& unit, IncludeGraph& graph) {
  const ProjectFile& configured = descriptions_.projectFileFor(folderOf(unit));
  const std::vector<std::string>& files = pathsIn(workspaceFolderOf(unit));
  // The newest version accepts the most.
  BuildSettings settings{.unit = unit,
                         .isOpenCl = true,
                         .suppliedNames = namesSuppliedTo(unit, files),
                         .standard = "CL3.0",
                         .ruleLevels = configured.ruleLevels};
  addProjectFlags(configured.flags, configured.folder(), settings, &descriptions_.links());
  addProjectFlags(options_.extraFlags, realPath("."), settings);
  settings.isCuda = false;
  settings.architectures = {Architecture()};
  addFoldersOfEnvironment(realPath("."), settings, descriptions_.links());
  graph.inferIncludeFolders(settings, [&]() -> const std::vector<std::string>& { return files; });
  return settings;
}

BuildSettings Project::settingsFor(const std::string& unit, IncludeGraph& graph) {
  return unit.ends_with(".cl") ? openClSettingsFor(unit, graph) : settingsFrom(commandFor(unit), unit, graph);
}

BuildSettings Project::settingsFor(const std::string& unit, const Command& listed, IncludeGraph& graph) {
  Command command = completed(listed);
  command.isOwn = true;
  return settingsFrom(command, unit, graph);
}

std::vector<BuildSettings> Project::cudaSettingsIn(const CompileDatabase& database, const std::string& unit,
                                                   IncludeGraph& graph) {
  std::vector<BuildSettings> all;
  for (const Command* command : database.at(unit).all()) {
    BuildSettings settings = settingsFor(unit, *command, graph);
    if (settings.isCuda || takesPartInCuda(settings, database, graph, command)) all.push_back(std::move(settings));
  }
  return all;
}

BuildSettings Project::settingsFrom(const Command& command, const std::string& unit, IncludeGraph& graph) {
  const ProjectFile& configured = descriptions_.projectFileFor(folderOf(unit));
  BuildSettings settings = readCommand(command, unit, &descriptions_.links());
  addProjectFlags(configured.flags, configured.folder(), settings, &descriptions_.links());
  // Commands that read the same flags from different files get equal settings.
  for (const std::string& file : std::exchange(settings.optionsFiles, {})) descriptions_.watch(file);
  // A neighbour's command does not make a C++ file CUDA.
  if (!command.isOwn)
    settings.isCuda = unit.ends_with(".cu") || unit.ends_with(".cuh") || (command.origin.empty() && settings.isCuda);
  const bool isStated =
      options_.flagsAreComplete && (!command.isBorrowed || llvm::is_contained(options_.namedPaths, unit));
  settings.described = command.isOwn || isStated || (command.origin.empty() && !configured.flags.empty());
  settings.ruleLevels = configured.ruleLevels;

  const auto [toolkit, isNew] = toolkits_.try_emplace({configured.toolkit, settings.compiler});
  if (isNew) toolkit->second = findToolkit(configured.toolkit, settings.compiler, descriptions_.links());
  settings.toolkit = toolkit->second;
  const auto [library, isNewCompiler] = libraries_.try_emplace(settings.hostCompiler);
  if (isNewCompiler) library->second = standardLibraryFlags(settings.hostCompiler);
  settings.libraryFlags = library->second;
  addFoldersOfEnvironment(command.directory, settings, descriptions_.links());

  addAllTargets(settings);
  if (command.isVisualStudios && paths::is_style_posix(paths::Style::native)) adaptToThisSystem(settings);
  if (!settings.described) settings.extendedLambda = true;
  if (!configured.architectures.empty()) {
    settings.architectures = configured.architectures;
    settings.architectureIsGuess = false;
  } else if (settings.architectures.empty()) {
    settings.architectureIsGuess |= !settings.described;
    settings.architectures = {settings.architectureIsGuess ? guessedArchitecture(settings.toolkit)
                                                           : defaultArchitecture(settings.toolkit)};
  }
  if (!settings.described) {
    followHints(readScriptHints(folderOf(unit), workspaceFolderOf(unit)), graph, settings);
    graph.inferIncludeFolders(settings,
                              [&]() -> const std::vector<std::string>& { return pathsIn(workspaceFolderOf(unit)); });
  }
  return settings;
}

bool Project::takesPartInCuda(const BuildSettings& unit, const CompileDatabase& database, IncludeGraph& graph,
                              const Command* command) {
  const auto own = database.find(unit.unit);
  if (command == nullptr && own != database.end()) command = &own->second;
  if (command == nullptr || unit.unit.ends_with(".c") || !compilesPlainCpp(*command)) return false;
  const std::string& target = command->target;
  const auto isCudaNeighbour = [&](const auto& other) {
    return other.first.ends_with(".cu") && other.second.target == target &&
           (!target.empty() || paths::parent_path(other.first) == paths::parent_path(unit.unit));
  };
  const auto showsCuda = [&](const std::string& file) { return graph.showsCuda(file); };
  return llvm::any_of(database, isCudaNeighbour) || showsCuda(unit.unit) ||
         llvm::any_of(graph.includedBy(unit), showsCuda);
}

std::optional<BuildSettings> Project::includerOf(const std::string& header, const CompileDatabase& database,
                                                 const Texts& unsaved, IncludeGraph& graph) {
  std::vector<std::string> candidates = cudaUnitsOf(database);
  if (candidates.empty()) candidates = cudaSourcesBelow(workspaceFolderOf(header));
  sortByNearness(candidates, header);
  // An open unit is parsed anyway, and is the one that the user has in mind.
  for (const auto& [open, text] : unsaved) {
    if (open.ends_with(".cu") || llvm::is_contained(candidates, open)) candidates.insert(candidates.begin(), open);
  }
  for (const std::string& candidate : candidates) {
    if (candidate == header) continue;
    BuildSettings settings = settingsFor(candidate, graph);
    if (graph.includedBy(settings).contains(header)) return settings;
  }
  // CUDA in a header that only C++ files include is a fault to show.
  if (header.ends_with(".cu") || header.ends_with(".cuh") || !graph.showsCuda(header)) return std::nullopt;
  const auto listed = llvm::make_first_range(database);
  candidates.assign(listed.begin(), listed.end());
  sortByNearness(candidates, header);
  for (const std::string& candidate : candidates) {
    BuildSettings settings = settingsFor(candidate, graph);
    if (graph.includedBy(settings).contains(header) && takesPartInCuda(settings, database, graph)) return settings;
  }
  return std::nullopt;
}

bool Project::isExcluded(const std::string& file) {
  return descriptions_.projectFileFor(folderOf(file)).excludes(placeOf(file));
}

std::optional<BuildSettings> Project::unitFor(const std::string& file, const Texts& unsaved) {
  if (isExcluded(file) || paths::filename(file) == ProjectFile::name) return std::nullopt;
  const CompileDatabase& database = databaseFor(file);
  IncludeGraph graph(unsaved);
  if (file.ends_with(".cl")) return settingsFor(file, graph);
  if (!database.contains(file) && (!isCOrCpp(file) || (file.ends_with(".cu") && !database.empty()))) {
    if (auto includer = includerOf(file, database, unsaved, graph)) return includer;
  }
  BuildSettings settings = settingsFor(file, graph);
  return settings.isCuda || takesPartInCuda(settings, database, graph) ? std::optional(settings) : std::nullopt;
}

std::vector<std::string> Project::unitsBelow(const std::string& folder) {
  const CompileDatabase& database = descriptions_.databaseFor(folder, workspaceFolderOf(folder));
  const Texts none;
  IncludeGraph graph(none);
  std::vector<std::string> units = cudaUnitsOf(database);
  std::erase_if(units, [&](const std::string& unit) { return !isInside(unit, folder); });
  if (units.empty()) {
    units = cudaSourcesBelow(folder);
    std::set<std::string> included;
    for (const std::string& source : units) included.merge(graph.includedBy(settingsFor(source, graph)));
    std::erase_if(units, [&](const std::string& source) { return included.contains(source); });
  }
  for (const auto& [unit, command] : database) {
    if (unit.ends_with(".cu") || !isInside(unit, folder) || !fs::exists(unit)) continue;
    const BuildSettings settings = settingsFor(unit, graph);
    if (!settings.isCuda && takesPartInCuda(settings, database, graph)) units.push_back(unit);
  }
  for (const std::string& path : pathsIn(folder)) {
    if (path.ends_with(".cl") && holdsOpenClKernel(path)) units.push_back(realPath(path));
  }
  std::erase_if(units, [&](const std::string& unit) { return isExcluded(unit); });
  return units;
}

}  // namespace cudals
