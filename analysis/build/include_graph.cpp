#include "analysis/build/include_graph.h"

#include <set>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/files.h"

namespace cudals {

using llvm::StringRef;

const std::vector<IncludeGraph::Include>& IncludeGraph::includesOf(const std::string& file) {
  const auto [known, isNew] = includes_.try_emplace(file);
  if (!isNew) return known->second;
  const auto open = unsaved_.find(file);
  const std::string text = open != unsaved_.end() ? *open->second : readFile(file).value_or("");
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.ltrim(" \t\xEF\xBB\xBF");
    if (!line.consume_front("#")) continue;
    line = line.ltrim();
    if (!line.consume_front("include")) continue;
    line = line.ltrim();
    const bool quoted = line.consume_front("\"");
    if (quoted || line.consume_front("<"))
      known->second.push_back({line.split(quoted ? '"' : '>').first.str(), quoted});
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

std::set<std::string> IncludeGraph::includedBy(const BuildSettings& unit) {
  std::vector<StringRef> folders(1);  // the first is that of the including file
  for (StringRef flag : unit.languageFlags) {
    if (flag.consume_front("-I") || flag.consume_front("-iquote") || flag.consume_front("-isystem")) {
      folders.push_back(flag);
    }
  }
  std::vector<std::string> pending = unit.preIncludes;
  pending.push_back(unit.unit);
  std::set<std::string> seen;
  while (!pending.empty()) {
    const std::string file = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(file).second) continue;
    folders.front() = llvm::sys::path::parent_path(file);
    for (const Include& include : includesOf(file)) {
      for (const StringRef folder : llvm::ArrayRef(folders).drop_front(include.quoted ? 0 : 1)) {
        const bool absolute = llvm::sys::path::is_absolute(include.name);
        const std::string& found = existing(absolute ? include.name : joinPath(folder, include.name));
        if (found.empty()) continue;
        pending.push_back(found);
        break;
      }
    }
  }
  seen.erase(unit.unit);
  return seen;
}

}  // namespace cudals
