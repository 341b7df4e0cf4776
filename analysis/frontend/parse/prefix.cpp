#include "analysis/frontend/parse/prefix.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/cache.h"
#include "analysis/base/files.h"
#include "analysis/base/links.h"
#include "analysis/base/raw_text.h"
#include "analysis/base/text.h"
#include "analysis/frontend/parse/invocation.h"
#include "analysis/project/toolkit/toolkit_job.h"

namespace cudals {

using llvm::StringRef;

namespace {

/// What the manifest has for an input that is as it was. `input.stamp` is the present one.
std::string storedStampOf(const PrefixInput& input) {
  if (!input.isUsers) return input.stamp.empty() ? watchStamp(input.path) : input.stamp;
  // A file that has become a link is known under another path, whatever its text.
  return input.stamp.empty() || realPath(input.path) != input.path ? "" : digestOf(readFile(input.path).value_or(""));
}

}  // namespace

std::uint32_t Prefix::offsetInUnit(std::uint32_t offset) const {
  const auto next = llvm::partition_point(starts, [&](const auto& start) { return start.first <= offset; });
  return next == starts.begin() ? 0 : std::prev(next)->second + (offset - std::prev(next)->first);
}

std::vector<Prefix> prefixesOf(const std::string& unitText) {
  std::vector<Prefix> prefixes(1);
  Prefix growing;
  std::vector<Prefix> guarded;
  int depth = 0;
  bool includes = false;
  for (const Directive& directive : directivesOf(unitText, /*leadingOnly=*/true)) {
    const auto begin = static_cast<std::uint32_t>(directive.text.data() - unitText.data());
    // Other pragmas may act on the code that follows them.
    if (directive.name == "line" || (directive.name == "pragma" && !directive.text.ends_with("once"))) break;
    growing.starts.emplace_back(growing.text.size(), begin);
    growing.text += directive.text.str() + '\n';
    growing.end = begin + directive.text.size();
    depth += static_cast<int>(directive.name.starts_with("if")) - static_cast<int>(directive.name == "endif");
    includes |= directive.name == "include";
    if (depth < 0) break;
    if (depth == 1 && directive.name.starts_with("if")) growing.openConditional = begin + directive.text.find("if");
    if (depth == 0 || (depth == 1 && directive.name.starts_with("el"))) {
      growing.openConditional.reset();
      guarded.clear();
    }
    if (depth == 0 && std::exchange(includes, false)) prefixes.push_back(growing);
    if (depth == 1 && growing.openConditional && (directive.name == "include" || directive.name == "endif")) {
      // The unit is resumed inside the conditional, so the prefix must be unusable where that is false.
      guarded.emplace_back(growing).text += "#else\n#error skipped\n#endif\n";
    }
  }
  llvm::append_range(prefixes, guarded);
  return prefixes;
}

std::string PrefixCache::entryPath(StringRef prefix) const {
  const BuildSettings& settings = job_.settings;
  std::vector<std::string> parts = clangArguments(prefix.empty() ? toolkitJobOf(job_) : job_);
  llvm::append_range(parts, settings.preIncludes);
  parts.insert(parts.end(), {prefix.str(), settings.compiler, settings.hostCompiler});
  if (!prefix.empty() || !settings.preIncludes.empty()) {
    // The findings in the user's headers decide which of their declarations are loaded again.
    parts.push_back(compose("{0}{1}{2}{3}{4}{5}{6}", settings.described, settings.warnings.allOff,
                            settings.warnings.allAreErrors, settings.architectureIsGuess, settings.stopsAtPtx,
                            settings.assemblesPartly,
                            settings.staticTemplateStubs.value_or(settings.toolkit.major >= 13)));
    for (const auto& [target, chips] : settings.chips) {
      parts.push_back(target.name() + ':');
      for (const Architecture chip : chips) parts.push_back(chip.name());
    }
    llvm::append_range(parts, settings.suppliedNames);
    for (const auto& [rule, level] : settings.ruleLevels)
      parts.push_back(compose("{0}={1}", rule, static_cast<int>(level)));
    for (const auto& [number, action] : settings.warnings.byNumber) {
      parts.push_back(compose("{0}={1}", number, static_cast<int>(action)));
    }
  }
  // A name in quotes is looked for beside the unit, also by `__has_include`, and a macro may yield one.
  const auto mayLookBesideUnit = [](const Directive& each) {
    return each.text.contains('"') ||
           (llvm::is_contained({"include", "include_next", "import"}, each.name) && !each.text.ends_with(">"));
  };
  if (const std::string text = prefix.str();
      llvm::any_of(directivesOf(text, /*leadingOnly=*/true), mayLookBesideUnit)) {
    parts.push_back(llvm::sys::path::parent_path(settings.unit).str());
  }
  return cacheEntry(job_.cacheFolder, parts);
}

std::optional<CachedPrefix> PrefixCache::find(StringRef prefix) const {
  if (job_.cacheFolder.empty()) return std::nullopt;
  const std::string entry = entryPath(prefix);
  const std::string manifest = readFile(entry + ".inputs").value_or("");
  // Triples of role, stamp and path, each ended by a NUL, which no path holds.
  const llvm::SmallVector<StringRef> fields = llvm::to_vector(llvm::split(manifest, '\0'));
  if (fields.size() % 3 != 1 || fields.back() != "end") return std::nullopt;
  CachedPrefix cached;
  for (std::size_t i = 0; i + 1 < fields.size(); i += 3) {
    PrefixInput input{.path = fields[i + 2].str(), .isUsers = fields[i] == "user"};
    if (fields[i] != "watched") input.stamp = fileStamp(input.path);
    if (fields[i + 1] != storedStampOf(input)) return std::nullopt;
    if (fields[i] == "precompiled") {
      cached.precompiledFile = input.path;
    } else {
      cached.inputs.push_back(std::move(input));
    }
  }
  if (!prefix.empty()) return cached;
  std::vector<StringRef> headers;
  for (const PrefixInput& input : cached.inputs) {
    if (!input.stamp.empty()) headers.emplace_back(input.path);
  }
  for (std::string& place : placesThatHide(job_.settings, headers)) {
    if (!fileStamp(place).empty()) cached.precompiledFile.clear();
    cached.inputs.push_back({std::move(place)});
  }
  return cached;
}

void PrefixCache::store(StringRef prefix, StringRef precompiled, const std::vector<PrefixInput>& inputs) const {
  const std::string entry = entryPath(prefix);
  std::string manifest;
  const auto add = [&](StringRef role, StringRef stamp, StringRef path) {
    for (const StringRef field : {role, stamp, path}) manifest += field.str() + '\0';
  };
  if (!precompiled.empty()) {
    if (!storeInCache(entry + ".pch", precompiled)) return;
    add("precompiled", fileStamp(entry + ".pch"), entry + ".pch");
  }
  for (const PrefixInput& input : inputs) {
    if (input.stamp.empty()) {
      // A plain file here has appeared since Clang looked, and leaves the entry out of date.
      const bool wasThere = isLink(input.path) || llvm::sys::fs::is_directory(input.path);
      add("watched", wasThere ? watchStamp(input.path) : "", input.path);
    } else {
      add(input.isUsers ? "user" : "library", input.stamp, input.path);
    }
  }
  storeInCache(entry + ".inputs", manifest + "end");
}

}  // namespace cudals
