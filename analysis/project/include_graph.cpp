#include "analysis/project/include_graph.h"

#include <set>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/raw_text.h"
#include "analysis/base/text.h"
#include "analysis/project/file_tree.h"

namespace cudals {

using llvm::StringRef;

namespace {

/// Projects bring their own versions of these for other platforms, which must not shadow the real ones.
bool isStandardHeader(StringRef name) {
  return name.find_first_of("./") == StringRef::npos || name.starts_with("sys/") || name.starts_with("std") ||
         llvm::is_contained(
             {"assert.h", "ctype.h", "dirent.h", "errno.h", "float.h", "getopt.h", "inttypes.h", "limits.h", "malloc.h",
              "math.h", "memory.h", "omp.h", "pthread.h", "string.h", "strings.h", "time.h", "unistd.h"},
             name);
}

std::vector<std::string> systemFolders() {
  return {"/usr/include", "/usr/include/x86_64-linux-gnu", "/usr/local/include", joinPath(resourceFolder(), "include")};
}

}  // namespace

std::set<std::string> searchedFolders(const BuildSettings& unit, llvm::ArrayRef<std::string> inputs) {
  std::set<std::string> folders;
  for (const std::string& input : inputs) folders.emplace(llvm::sys::path::parent_path(input));
  for (std::string& folder : unit.includeFolders()) folders.insert(std::move(folder));
  return folders;
}

bool hasAnyToken(const std::string& text, llvm::ArrayRef<StringRef> words) {
  // The search spares most files the lexer.
  return llvm::any_of(words, [&](StringRef word) { return StringRef(text).contains(word); }) &&
         llvm::any_of(tokensOf(text), [&](StringRef token) { return llvm::is_contained(words, token); });
}

std::string IncludeGraph::textOf(const std::string& file) const { return *currentText(unsaved_, file); }

bool IncludeGraph::showsCuda(const std::string& file) {
  const auto [known, isNew] = showsCuda_.try_emplace(file);
  if (isNew) known->second = hasAnyToken(textOf(file), {"<<<", "__global__", "threadIdx"});
  return known->second;
}

const std::vector<IncludeGraph::Include>& IncludeGraph::includesOf(const std::string& file) {
  const auto [known, isNew] = includes_.try_emplace(file);
  if (!isNew) return known->second;
  const std::string text = textOf(file);
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.ltrim(" \t\xEF\xBB\xBF");
    if (!line.consume_front("#")) continue;
    line = line.ltrim();
    if (!line.consume_front("include")) continue;
    line = line.ltrim();
    const bool quoted = line.consume_front("\"");
    const bool isNamed = quoted || line.consume_front("<");
    known->second.push_back({isNamed ? line.split(quoted ? '"' : '>').first.str() : "", quoted});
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
    for (const Include& include : includesOf(file)) {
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

bool IncludeGraph::isInAny(llvm::ArrayRef<std::string> folders, const std::string& name) {
  return llvm::any_of(folders, [&](const std::string& folder) { return !existing(joinPath(folder, name)).empty(); });
}

bool IncludeGraph::hasLooseEnds(const BuildSettings& unit) {
  bool found = false;
  walk(unit, [&](const Include& include, const std::string&) {
    found |= include.name.empty() ||
             (include.quoted && !isStandardHeader(include.name) && !isInAny(unit.toolkit.includeFolders, include.name));
  });
  return found;
}

std::string IncludeGraph::likeliest(std::vector<std::string> headers, const std::string& includer) const {
  sortByNearness(headers, includer);
  std::erase_if(headers, [&, most = sharedFolders(headers.front(), includer)](const std::string& each) {
    return sharedFolders(each, includer) < most;
  });
  if (headers.size() == 1) return headers.front();
  const std::string text = textOf(includer);
  const llvm::DenseSet<StringRef> used(llvm::from_range, wordsOf(text));
  const auto counts = llvm::map_to_vector(headers, [&](const std::string& header) {
    const std::string offered = textOf(header);
    return llvm::count_if(llvm::DenseSet<StringRef>(llvm::from_range, wordsOf(offered)),
                          [&](StringRef word) { return used.contains(word); });
  });
  return headers[llvm::max_element(counts) - counts.begin()];
}

void IncludeGraph::inferIncludeFolders(BuildSettings& unit,
                                       llvm::function_ref<const std::vector<std::string>&()> workspaceFiles) {
  walk(unit, [&](const Include& include, const std::string& includer) {
    if (isStandardHeader(include.name) || isInAny(unit.toolkit.includeFolders, include.name) ||
        (!include.quoted && isInAny(systemFolders(), include.name)))
      return;
    const std::string ending = "/" + include.name;
    std::vector<std::string> candidates;
    llvm::copy_if(workspaceFiles(), std::back_inserter(candidates),
                  [&](const std::string& path) { return path.ends_with(ending); });
    if (candidates.empty()) return;
    unit.languageFlags.push_back((include.quoted ? "-iquote" : "-I") +
                                 StringRef(likeliest(candidates, includer)).drop_back(ending.size()).str());
  });
}

}  // namespace cudals
