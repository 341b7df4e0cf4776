#include "analysis/project/descriptions/descriptions.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/file_tree.h"
#include "analysis/project/msbuild/visual_studio.h"

namespace cudals {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;
using llvm::StringRef;

constexpr StringRef databaseName = "compile_commands.json";

/// Empty if neither the folder nor one of its build folders has a database.
std::string locateDatabase(const std::string& folder) {
  std::vector<std::string> places = {folder};
  for (const std::string& child : pathsBelow(folder, 1)) {
    const StringRef name = paths::filename(child);
    if (!name.contains_insensitive("build") && name != "out") continue;
    places.push_back(child);
    // Presets keep a folder for each configuration: build/release, out/build/x64-debug.
    if (!fs::exists(joinPath(child, databaseName))) llvm::append_range(places, pathsBelow(child, 2));
  }
  std::ranges::stable_sort(places, {}, &std::string::size);
  for (const std::string& place : places) {
    if (fs::exists(joinPath(place, databaseName))) return joinPath(place, databaseName);
  }
  return {};
}

/// A solution says which configuration of each project belongs together, so solutions come first.
std::vector<std::string> visualStudioFilesIn(const std::string& folder) {
  std::vector<std::string> files = pathsBelow(folder, 1);
  std::erase_if(files, [](StringRef file) { return !file.ends_with(".sln") && !file.ends_with(".vcxproj"); });
  // Of app_vs2019 and app_vs2022, the newer counts.
  std::ranges::reverse(files);
  std::ranges::stable_partition(files, [](StringRef file) { return file.ends_with(".sln"); });
  return files;
}

}  // namespace

bool Descriptions::watch(const std::string& file) {
  const auto [known, isNew] = stamps_.try_emplace(file);
  if (isNew) known->second = fileStamp(file);
  return !known->second.empty();
}

const CompileDatabase* Descriptions::compileCommandsIn(const std::string& folder) {
  const auto [known, isNew] = compileCommands_.try_emplace(folder);
  std::optional<CompileDatabase>& database = known->second;
  if (!isNew) return database ? &*database : nullptr;
  const std::string path = folder == buildFolder_ ? joinPath(folder, databaseName) : locateDatabase(folder);
  if (path.empty()) return nullptr;
  watch(path);
  auto read = readCompileDatabase(path, links_);
  if (read) return &database.emplace(std::move(*read));
  problems_.push_back(compose("{0} is not a valid compilation database: {1}", path, llvm::toString(read.takeError())));
  return &database.emplace();
}

const CompileDatabase* Descriptions::visualStudioIn(const std::string& folder) {
  const auto [known, isNew] = visualStudio_.try_emplace(folder);
  std::optional<CompileDatabase>& database = known->second;
  if (isNew) {
    VisualStudioBuild build;
    for (const std::string& file : visualStudioFilesIn(folder))
      readVisualStudio(file, configuration_.empty() ? projectFileFor(folder).configuration : configuration_, build);
    for (const std::string& file : build.files) watch(file);
    llvm::append_range(problems_, build.problems);
    if (!build.commands.empty()) database = std::move(build.commands);
  }
  return database ? &*database : nullptr;
}

const CompileDatabase& Descriptions::databaseFor(StringRef folder, StringRef top) {
  if (!buildFolder_.empty()) return *compileCommandsIn(buildFolder_);
  for (StringRef place = folder; !place.empty(); place = paths::parent_path(place)) {
    // Above the workspace only a database that lies right there counts: build folders there are other projects'.
    if (!isInside(place, top) && !watch(joinPath(place, databaseName))) continue;
    if (const CompileDatabase* database = compileCommandsIn(place.str())) return *database;
  }
  for (StringRef place = folder; isInside(place, top); place = paths::parent_path(place)) {
    if (const CompileDatabase* database = visualStudioIn(place.str())) return *database;
  }
  static const CompileDatabase none;
  return none;
}

std::string Descriptions::nearest(StringRef folder, StringRef name) {
  for (; !folder.empty(); folder = paths::parent_path(folder)) {
    if (std::string path = joinPath(folder, name); watch(path)) return path;
  }
  return {};
}

std::optional<Command> Descriptions::flagsFileFor(StringRef folder) {
  const std::string path = nearest(folder, "compile_flags.txt");
  if (path.empty()) return std::nullopt;
  // It is written for Clang's tools, while the project is built with nvcc.
  Command command{paths::parent_path(path).str(), {"nvcc"}, path};
  const std::string text = readFile(path).value_or("");
  for (StringRef line : llvm::split(text, '\n')) {
    line.consume_front("\xEF\xBB\xBF");
    if (!line.trim().empty()) command.words.push_back(line.trim().str());
  }
  return command;
}

const ProjectFile& Descriptions::projectFileFor(StringRef folder) {
  static const ProjectFile none;
  const std::string path = nearest(folder, ProjectFile::name);
  if (path.empty()) return none;
  const auto [known, isNew] = projectFiles_.try_emplace(path);
  if (isNew) known->second = readProjectFile(path, ruleIds_);
  return known->second;
}

std::vector<Finding> Descriptions::mistakes() const {
  std::vector<Finding> all;
  for (const auto& [path, file] : projectFiles_) llvm::append_range(all, file.mistakes);
  return all;
}

bool Descriptions::forgetIfChanged() {
  const auto isUnread = [&](const std::string& file) { return !file.empty() && !stamps_.contains(file); };
  const bool changed =
      links_.haveChanged() ||
      llvm::any_of(stamps_, [](const auto& known) { return fileStamp(known.first) != known.second; }) ||
      llvm::any_of(compileCommands_,
                   [&](const auto& known) { return !known.second && isUnread(locateDatabase(known.first)); }) ||
      llvm::any_of(visualStudio_,
                   [&](const auto& known) { return llvm::any_of(visualStudioFilesIn(known.first), isUnread); });
  if (changed) *this = Descriptions(buildFolder_, configuration_, ruleIds_);
  return changed;
}

}  // namespace cudals
