#include "analysis/build/include_graph.h"

#include <set>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/build/file_tree.h"
#include "analysis/files.h"

namespace cudals {

using llvm::StringRef;

const IncludeGraph::Scan& IncludeGraph::scanOf(const std::string& file) {
  const auto [known, isNew] = scans_.try_emplace(file);
  if (!isNew) return known->second;
  const auto open = unsaved_.find(file);
  const std::string text = open != unsaved_.end() ? *open->second : readFile(file).value_or("");
  known->second.showsCuda = llvm::any_of(std::array{"<<<", "__global__", "threadIdx"},
                                         [&](StringRef sign) { return StringRef(text).contains(sign); });
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.ltrim(" \t\xEF\xBB\xBF");
    if (!line.consume_front("#")) continue;
    line = line.ltrim();
    if (!line.consume_front("include")) continue;
    line = line.ltrim();
    const bool quoted = line.consume_front("\"");
    if (quoted || line.consume_front("<"))
      known->second.includes.push_back({line.split(quoted ? '"' : '>').first.str(), quoted});
  }
  return known->second;
}

const std::string& IncludeGraph::existing(const std::string& candidate) {
  const auto [known, isNew] = realPaths_.try_emplace(candidate);
  if (isNew && (llvm::sys::fs::is_regular_file(candidate) || unsaved_.contains(candidate))) {
    known->second = realPath(candidate);
  }
  return known->second;
}

std::set<std::string> IncludeGraph::walk(const BuildSettings& unit,
                                         llvm::function_ref<void(const Include&, const std::string&)> onMissing) {
  const auto resolve = [&](const Include& include, StringRef includer) -> std::string {
    if (llvm::sys::path::is_absolute(include.name)) return existing(include.name);
    std::string found = include.quoted ? existing(joinPath(llvm::sys::path::parent_path(includer), include.name)) : "";
    for (StringRef flag : unit.languageFlags) {
      const bool isSearched = flag.consume_front("-I") || flag.consume_front("-isystem") ||
                              (include.quoted && flag.consume_front("-iquote"));
      if (found.empty() && isSearched) found = existing(joinPath(flag, include.name));
    }
    return found;
  };
  std::vector<std::string> pending = unit.preIncludes;
  pending.push_back(unit.unit);
  std::set<std::string> seen;
  while (!pending.empty()) {
    const std::string file = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(file).second) continue;
    for (const Include& include : scanOf(file).includes) {
      std::string found = resolve(include, file);
      if (found.empty() && onMissing) {
        onMissing(include, file);
        found = resolve(include, file);
      }
      if (!found.empty()) pending.push_back(std::move(found));
    }
  }
  seen.erase(unit.unit);
  return seen;
}

void IncludeGraph::inferIncludeFolders(BuildSettings& unit,
                                       llvm::function_ref<const std::vector<std::string>&()> workspaceFiles) {
  std::vector<std::string> known = unit.toolkit.includeFolders;
  known.insert(known.end(), {"/usr/include", "/usr/include/x86_64-linux-gnu", "/usr/local/include",
                             CUDALS_CLANG_RESOURCES "/include"});
  walk(unit, [&](const Include& include, const std::string& includer) {
    // A project's stand-in for a system header, as for another platform, must not shadow the real one.
    const bool isStandard = include.name.find_first_of("./") == std::string::npos;
    if (isStandard || llvm::any_of(known, [&](const std::string& folder) {
          return !existing(joinPath(folder, include.name)).empty();
        }))
      return;
    const std::string ending = "/" + include.name;
    std::vector<std::string> candidates;
    llvm::copy_if(workspaceFiles(), std::back_inserter(candidates),
                  [&](const std::string& path) { return path.ends_with(ending); });
    if (candidates.empty()) return;
    sortByNearness(candidates, includer);
    unit.languageFlags.push_back((include.quoted ? "-iquote" : "-I") +
                                 StringRef(candidates.front()).drop_back(ending.size()).str());
  });
}

}  // namespace cudals
