#include "analysis/fixes/directive_place.h"

#include "analysis/base/text.h"
#include "analysis/fixes/editing.h"

namespace cudals {
namespace {

using llvm::StringRef;

/// Such a macro changes what the headers behind it declare.
bool configuresLibrary(const SourceDirective& directive) {
  if ((directive.name != "define" && directive.name != "undef") || directive.words.empty()) return false;
  const StringRef macro = directive.words.front();
  return macro == "NDEBUG" || llvm::any_of(std::array{"_", "CUB_", "THRUST_", "CCCL_", "CUDA_NO_"},
                                           [&](StringRef start) { return macro.starts_with(start); });
}

/// The start of the next line that no comment reaches into.
std::size_t startOfLineBehind(StringRef text, std::size_t offset) {
  while (offset < text.size() && text[offset] != '\n') {
    const StringRef rest = text.substr(offset);
    if (rest.starts_with("//")) {
      offset = text.find('\n', offset);
      while (offset < text.size() && lineAt(text, offset).ends_with("\\")) offset = text.find('\n', offset + 1);
    } else if (rest.starts_with("/*")) {
      offset = std::min(text.find("*/", offset + 2), text.size()) + 2;
    } else {
      offset += rest.starts_with("\\") ? rest.take_until([](char c) { return c == '\n'; }).size() + 1 : 1;
    }
  }
  return offset < text.size() ? offset + 1 : text.size();
}

}  // namespace

Edit directivesAbove(Surroundings& surroundings, const Range& use, llvm::ArrayRef<std::string> lines) {
  const SourceText& source = surroundings.sourceOf(use.file);
  const StringRef text = source.text();
  std::size_t place = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  bool isWorthFollowing = false;
  for (const SourceDirective& directive : source.directives()) {
    // Behind code, the header might come after a name or a `using` that it must not see.
    if (source.offsetOf(directive.text) >= use.begin || directive.position > 0) break;
    isWorthFollowing |= directive.name.starts_with("include") || directive.definesGuard ||
                        configuresLibrary(directive) ||
                        (directive.name == "pragma" && llvm::is_contained(directive.words, "once"));
    if (!directive.isInConditional && std::exchange(isWorthFollowing, false)) {
      const std::size_t next = startOfLineBehind(text, source.offsetOf(directive.text) + directive.text.size());
      // A comment may reach from the directive's line to that of the use.
      if (next <= use.begin) place = next;
    }
  }
  const StringRef ending = lineEndingOf(text);
  const auto offset = static_cast<std::uint32_t>(place);
  return {{use.file, offset, offset}, llvm::join(lines, ending) + ending.str()};
}

std::optional<Range> useAtFileScope(Surroundings& surroundings, Spot use) {
  const Places& places = surroundings.scene().places;
  std::optional<Range> outermost = places.locate(use);
  for (Spot include = places.includeOf(use); include.isValid(); include = places.includeOf(include)) {
    const std::optional<Range> line = places.locate(include);
    if (!line || !surroundings.unitsFiles().contains(line->file)) break;
    const SourceText& source = surroundings.sourceOf(line->file);
    for (const SourceDirective& directive : source.directives()) {
      const std::uint32_t start = source.offsetOf(directive.text);
      if (directive.isInBraces && start <= line->begin && line->begin < start + directive.text.size()) outermost = line;
    }
  }
  return outermost;
}

bool isIncludedInBraces(Surroundings& surroundings, const std::string& file) {
  const WorkspaceFiles& workspace = surroundings.workspace();
  const std::set<std::string> readers = workspace.readersOf(file);
  return llvm::any_of(readers, [&](const std::string& reader) {
    return llvm::any_of(surroundings.sourceOf(reader).directives(), [&](const SourceDirective& directive) {
      return directive.isInBraces && directive.name == "include" &&
             llvm::any_of(workspace.resolve(llvm::join(directive.words, ""), reader),
                          [&](const std::string& header) { return readers.contains(header); });
    });
  });
}

bool isIncludedAbove(Surroundings& surroundings, const Range& use, StringRef spelled) {
  const SourceText& source = surroundings.sourceOf(use.file);
  return llvm::any_of(source.directives(), [&](const SourceDirective& directive) {
    return source.offsetOf(directive.text) < use.begin && directive.name == "include" && !directive.isInBraces &&
           directive.condition.of(Reader::HostPass) == Odds::Always && !directive.condition.tellsSides() &&
           llvm::join(directive.words, "") == spelled;
  });
}

}  // namespace cudals
