#include "analysis/frontend/collect/precompiling.h"

#include <set>

#include "analysis/base/files.h"
#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

namespace {

/// A unit loads from its prefix only what it uses, and these: what is emitted anyway, and what may have findings.
std::vector<const DeclaratorDecl*> worthKeeping(Collector& collector, const Places& places,
                                                const std::vector<Finding>& findings) {
  std::set<std::string> faulty;
  for (const Finding& finding : findings) {
    faulty.insert(finding.range.file);
    for (const Note& note : finding.notes) faulty.insert(note.range.file);
  }
  const Program& program = collector.program();
  llvm::SetVector<const DeclaratorDecl*, std::vector<const DeclaratorDecl*>> kept;
  for (const FunctionId id : program.declared) {
    const Function& function = program.functions[id];
    const std::optional<Range> place = faulty.empty() ? std::nullopt : places.locate(function.spot);
    const bool usesSomething = !function.calls.empty() || !function.isInitializer;
    if ((function.isAlwaysEmitted && usesSomething) || (place && faulty.contains(place->file)))
      kept.insert(&collector.declarationOf(id));
  }
  for (const VariableId id : program.globals) kept.insert(&collector.variableOf(id));
  return kept.takeVector();
}

}  // namespace

std::vector<std::string> prefixesWantedBy(Compilation& compilation, const Places& places) {
  const Job& job = compilation.job();
  SourceMap& map = compilation.map();
  // Without a toolkit, missing headers are passed over, and nothing would notice when they appear.
  if (job.cacheFolder.empty() || !job.settings.toolkit.found() ||
      compilation.sema().getDiagnostics().hasFatalErrorOccurred())
    return {};
  // An open header has to stay editable.
  std::uint32_t limit = map.unit().text->size();
  for (const auto& [path, file] : map.files()) {
    if (!file.isOpen || &file == &map.unit()) continue;
    Spot spot = spotOf(compilation.sources().getLocForStartOfFile(file.id));
    std::optional<Range> include;
    for (; spot.isValid() && (!include || include->file != job.settings.unit); spot = places.includeOf(spot)) {
      include = places.locate(spot);
    }
    if (!include || include->file != job.settings.unit) return {};
    limit = std::min(limit, include->begin);
  }
  std::vector<Prefix> prefixes = prefixesOf(*map.unit().text);
  std::erase_if(prefixes, [&](const Prefix& prefix) { return prefix.end > limit || prefix.text.empty(); });
  std::vector<std::string> wanted;
  for (const Prefix& prefix : llvm::reverse(prefixes)) {
    if (map.prefix() && map.prefix()->text == prefix.text) return wanted;
    const std::optional<CachedPrefix> cached = PrefixCache(job).find(prefix.text);
    // A usable prefix that the parse has passed over lacks repairs.
    if (!cached || (!cached->precompiledFile.empty() && !compilation.plan().repairedFiles.empty()))
      wanted.push_back(prefix.text);
    // A shorter prefix serves only while a longer one has faults.
    if (!cached || !cached->precompiledFile.empty()) break;
  }
  return wanted;
}

void storeAsPrefix(Compilation& compilation, Collector& collector, const Places& places, const std::string& prefix,
                   const std::vector<Finding>& findings) {
  std::vector<PrefixInput> inputs;
  for (const auto& [path, file] : compilation.map().files()) {
    if (file.readings != 0 && !file.stamp.empty() && &file != &compilation.map().unit())
      inputs.push_back({path, file.isUsers ? digestOf(compilation.map().textOf(file)) : file.stamp, file.isUsers});
  }
  for (const std::string& path : compilation.absentFiles()) inputs.push_back({path});
  // Clang's errors are not stored, so none may be there that a unit could have to show.
  const auto isError = [](const Finding& finding) { return finding.severity == Severity::Error; };
  const bool isUsable = llvm::none_of(findings, isError) &&
                        (compilation.job().settings.ruleLevels.empty() || compilation.log().errors().empty()) &&
                        llvm::all_of(compilation.log().errors(), [](const LoggedError& logged) {
                          return logged.cause == ErrorCause::Parsing && !logged.excuse;
                        });
  PrefixCache(compilation.job())
      .store(prefix, isUsable ? compilation.precompiled(worthKeeping(collector, places, findings)) : "", inputs);
}

}  // namespace cudals
