#include "analysis/fixes/workspace_files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/raw_text.h"
#include "analysis/base/text.h"
#include "analysis/fixes/source_text.h"
#include "analysis/project/descriptions/descriptions.h"
#include "analysis/project/file_tree.h"

namespace cudals {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;
using llvm::StringRef;

/// Beyond these, a fix would keep the user waiting.
constexpr std::size_t mostEntries = 100'000;
constexpr std::uint64_t mostBytes = std::uint64_t{64} << 20U;

bool isHostSource(StringRef file) {
  return llvm::is_contained({".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".cppm", ".ixx", ".m", ".mm"},
                            paths::extension(file).lower());
}

bool isSource(StringRef file) {
  return isHeader(file) || isCOrCpp(file) || isHostSource(file) ||
         llvm::is_contained({".h++", ".ipp", ".tpp", ".tcc", ".txx", ".hip"}, paths::extension(file));
}

Descriptions& currentDescriptions() {
  thread_local Descriptions descriptions("", "", {});
  descriptions.forgetIfChanged();
  return descriptions;
}

/// A check may be started in a subfolder of the project whose other parts use the same headers.
std::string projectAround(const std::string& folder) {
  for (StringRef place = folder; paths::has_relative_path(place); place = paths::parent_path(place)) {
    const auto holds = [&](StringRef name) { return fs::exists(joinPath(place, name)); };
    if (holds(".git") || holds("compile_commands.json") || holds(ProjectFile::name)) return place.str();
  }
  return folder;
}

struct Include {
  std::string spelled;
  bool isForHostCompiler = true;
};

std::vector<Include> includesIn(const std::string& text) {
  // Without the code between them, the directives are read several times faster.
  std::string directives;
  for (const Directive& directive : directivesOf(text, /*leadingOnly=*/false))
    directives += directive.text.str() + '\n';
  const SourceText source(std::move(directives));
  std::vector<Include> includes;
  for (const SourceDirective& directive : source.directives()) {
    // A macro may hold the name for an #include elsewhere.
    const bool isDefinition = directive.name == "define";
    const auto words = llvm::ArrayRef(directive.words).drop_front(isDefinition && !directive.words.empty() ? 1 : 0);
    if (words.empty() || (!isDefinition && !directive.name.starts_with("include"))) continue;
    const StringRef spelled(words.front().begin(), words.back().end() - words.front().begin());
    if (spelled.size() > 2 && (spelled.front() == '"' || spelled.front() == '<'))
      includes.push_back({spelled.str(), directive.condition.of(Reader::HostCompiler) != Odds::Never});
  }
  return includes;
}

/// A file is read again only when it has changed.
const std::vector<Include>& includesOf(const std::string& file) {
  thread_local std::map<std::string, std::pair<std::string, std::vector<Include>>> known;
  auto& [stamp, includes] = known[file];
  if (std::string now = fileStamp(file); now != stamp) {
    stamp = std::move(now);
    includes = includesIn(readFile(file).value_or(""));
  }
  return includes;
}

std::set<std::string> reachedFrom(std::set<std::string> reached,
                                  const std::map<std::string, std::vector<std::string>>& edges) {
  for (std::vector<std::string> pending(reached.begin(), reached.end()); !pending.empty();) {
    const auto next = edges.find(pending.back());
    pending.pop_back();
    if (next == edges.end()) continue;
    for (const std::string& file : next->second) {
      if (reached.insert(file).second) pending.push_back(file);
    }
  }
  return reached;
}

}  // namespace

WorkspaceFiles::WorkspaceFiles(const Job& job) {
  const std::string& unit = job.settings.unit;
  for (const std::string& folder : job.workspaceFolders) addFolder(projectAround(folder));
  addFile(unit);
  llvm::copy_if(files_, std::inserter(hostUnits_, hostUnits_.end()), isHostSource);

  const auto top = llvm::find_if(job.workspaceFolders, [&](StringRef folder) { return isInside(unit, folder); });
  const StringRef folder = paths::parent_path(unit);
  for (const auto& [file, command] :
       currentDescriptions().databaseFor(folder, top != job.workspaceFolders.end() ? projectAround(*top) : folder)) {
    if (isComplete_) addCommand(file, command);
  }

  // An #include may lead to a file with any ending, or outside the folders.
  for (std::vector<std::string> pending(files_.begin(), files_.end()); !pending.empty() && isComplete_;) {
    const std::string file = std::move(pending.back());
    pending.pop_back();
    for (const Include& include : includesOf(file)) {
      for (const std::string& header : resolve(include.spelled, file)) {
        if (!files_.contains(header)) pending.push_back(header);
        addFile(header);
        addEdge(file, header, include.isForHostCompiler);
      }
    }
  }
}

void WorkspaceFiles::addFolder(const std::string& folder) {
  if (!folders_.insert(folder).second) return;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; entry != end && isComplete_;
       entry.increment(error)) {
    isComplete_ &= ++entries_ <= mostEntries;
    const StringRef name = paths::filename(entry->path());
    if (name.starts_with(".") || name == "CMakeFiles") continue;
    const bool isPlain = entry->type() == fs::file_type::regular_file || entry->type() == fs::file_type::directory_file;
    const std::string path = isPlain ? entry->path() : realPath(entry->path());
    if (isPlain ? entry->type() == fs::file_type::directory_file : fs::is_directory(path)) {
      addFolder(path);
    } else if (isSource(name)) {
      addFile(path);
      if (!isPlain) byName_.emplace(name, path);
    }
  }
}

void WorkspaceFiles::addFile(const std::string& file) {
  if (!files_.insert(file).second) return;
  byName_.emplace(paths::filename(file), file);
  if (std::uint64_t size = 0; !fs::file_size(file, size)) bytes_ += size;
  isComplete_ &= bytes_ <= mostBytes;
}

void WorkspaceFiles::addCommand(const std::string& unit, const Command& command) {
  addFile(unit);
  BuildSettings settings = readCommand(command, unit);
  if (settings.isCuda) {
    if (!command.hasVariants) hostUnits_.erase(unit);
    cudaUnits_.emplace(unit, std::move(settings));
  } else {
    hostUnits_.insert(unit);
  }
  // A flag may bring in a header, or name it for an #include.
  for (StringRef word : command.words) {
    if (!word.consume_front("-include")) word.consume_front("/FI");
    word = word.substr(word.rfind('=') + 1).trim("\"<>\\");
    if (!isHeader(word)) continue;
    for (const std::string& header : resolve(compose("<{0}>", paths::filename(word)), unit))
      addEdge(unit, header, /*isForHostCompiler=*/true);
  }
}

void WorkspaceFiles::addEdge(const std::string& includer, const std::string& header, bool isForHostCompiler) {
  includes_[includer].push_back(header);
  includers_[header].push_back(includer);
  if (isForHostCompiler) hostIncluders_[header].push_back(includer);
}

std::vector<std::string> WorkspaceFiles::resolve(StringRef spelled, const std::string& includer) const {
  if (spelled.size() < 2) return {};
  const std::string name = paths::convert_to_slash(spelled.drop_front().drop_back(), paths::Style::windows);
  const std::string beside = paths::is_absolute(name) ? name : joinPath(paths::parent_path(includer), name);
  if (spelled.front() == '"' && files_.contains(beside)) return {beside};
  if (spelled.front() == '"' && fs::is_regular_file(beside)) return {realPath(beside)};
  // Any folder may be on the include path, and links may give a file another path.
  std::vector<std::string> namesakes;
  std::vector<std::string> matches;
  for (const auto& [_, file] : llvm::make_range(byName_.equal_range(paths::filename(name)))) {
    namesakes.push_back(file);
    if (paths::convert_to_slash(file).ends_with("/" + name)) matches.push_back(file);
  }
  return matches.empty() ? namesakes : matches;
}

std::set<std::string> WorkspaceFiles::readersOf(const std::string& file) const {
  return reachedFrom({file}, includers_);
}

std::set<std::string> WorkspaceFiles::companionsOf(const std::string& file) const {
  return reachedFrom(readersOf(file), includes_);
}

std::vector<std::string> WorkspaceFiles::hostUnitsReading(const std::string& file) const {
  std::vector<std::string> units;
  llvm::copy_if(reachedFrom({file}, hostIncluders_), std::back_inserter(units),
                [&](const std::string& reader) { return isHostUnit(reader); });
  return units;
}

std::vector<const BuildSettings*> WorkspaceFiles::cudaUnitsReading(const std::string& file) const {
  std::vector<const BuildSettings*> units;
  for (const std::string& reader : readersOf(file)) {
    if (const auto unit = cudaUnits_.find(reader); unit != cudaUnits_.end()) units.push_back(&unit->second);
  }
  return units;
}

bool isWritable(const std::string& file) {
  const llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(file);
  return permissions && (*permissions & fs::owner_write) != 0 && fs::can_write(file);
}

bool isEditable(const std::string& file) {
  // An open file need not have been saved yet.
  return (isWritable(file) || !fs::exists(file)) &&
         !Descriptions("", "", {}).projectFileFor(paths::parent_path(file)).excludes(file);
}

}  // namespace cudals
