#include "analysis/fixes/editing.h"

#include <llvm/ADT/StringExtras.h>

#include "analysis/base/text.h"

namespace cudals {

using llvm::StringRef;

StringRef writtenText(const Scene& scene, Spot spot) {
  const std::optional<Range> range = scene.places.writtenRange(spot);
  return range ? scene.places.textIn(*range) : "";
}

StringRef lineEndingOf(StringRef text) { return text.split('\n').first.ends_with("\r") ? "\r\n" : "\n"; }

FixBuilder& FixBuilder::replace(std::optional<Range> range, std::string text) {
  if (range && scene_.isInWorkspace(range->file)) {
    edits_.push_back({std::move(*range), std::move(text)});
  } else {
    possible_ = false;
  }
  return *this;
}

FixBuilder& FixBuilder::insertBefore(Spot spot, std::string text) {
  std::optional<Range> range = scene_.places.writtenRange(spot);
  if (range) range->end = range->begin;
  return replace(std::move(range), std::move(text));
}

FixBuilder& FixBuilder::insertAfter(Spot spot, std::string text) {
  std::optional<Range> range = scene_.places.writtenRange(spot);
  if (range) range->begin = range->end;
  return replace(std::move(range), std::move(text));
}

FixBuilder& FixBuilder::remove(std::optional<Range> range) {
  if (range) {
    const StringRef rest = scene_.places.textOf(range->file).substr(range->end);
    range->end += rest.size() - rest.ltrim(" \t").size();
  }
  return replace(std::move(range), "");
}

FixBuilder& FixBuilder::removeWord(Spot within, StringRef word) {
  const std::optional<Range> range = scene_.places.locate(within);
  const std::size_t at = range ? findWord(scene_.places.textIn(*range), word) : StringRef::npos;
  if (!range || at == StringRef::npos) return remove(std::nullopt);
  const auto begin = static_cast<std::uint32_t>(range->begin + at);
  return remove(Range{range->file, begin, static_cast<std::uint32_t>(begin + word.size())});
}

FixBuilder& FixBuilder::removeSpecifier(const WrittenSpecifier& specifier) {
  const std::optional<Range> range = scene_.places.locate(specifier.spot);
  return remove(range && scene_.places.textIn(*range) == specifier.name ? range : std::nullopt);
}

FixBuilder& FixBuilder::prependTo(const std::vector<Declaration>& declarations, const std::string& text) {
  possible_ &= !declarations.empty();
  for (const Declaration& declaration : declarations) {
    possible_ &= scene_.places.isInUserCode(declaration.name);
    replace(declaration.specifierPlace, text);
  }
  return *this;
}

FixBuilder& FixBuilder::setSpace(FunctionId id, Space space) {
  const llvm::SmallVector<StringRef> wanted = llvm::to_vector(llvm::split(spelling(space), ' '));
  const std::vector<Declaration> declarations = scene_.syntax.functionDeclarations(id);
  possible_ &= !declarations.empty();
  for (const Declaration& declaration : declarations) {
    llvm::SmallVector<StringRef> missing = wanted;
    for (const WrittenSpecifier& written : declaration.specifiers) {
      llvm::erase(missing, written.name);
      if (llvm::is_contained({"__host__", "__device__", "__global__"}, written.name) &&
          !llvm::is_contained(wanted, written.name)) {
        removeSpecifier(written);
      }
    }
    // The host is the default.
    if (missing.empty() || space == Space::Host || space == Space::Inferred) continue;
    const std::string words = llvm::join(missing, " ");
    prependTo({declaration}, scene_.function(id).isLambda ? " " + words + " " : words + " ");
  }
  return *this;
}

FixBuilder& FixBuilder::include(Spot use, StringRef header) {
  const std::optional<Range> range = scene_.places.locate(use);
  if (!range) return replace(range, "");
  const StringRef text = scene_.places.textOf(range->file);
  const std::string directive = compose("#include <{0}>", header);
  // Behind the last #include of the file's head, if that is under no condition but a header's guard.
  const int outermost = range->file != scene_.settings().unit && !text.contains("#pragma once") ? 1 : 0;
  std::size_t place = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  int depth = 0;
  for (const StringRef line : llvm::split(text.take_front(lineStart(text, range->begin)), '\n')) {
    StringRef rest = line.ltrim(" \t\xEF\xBB\xBF");
    if (rest.starts_with(directive) && depth <= outermost) return *this;
    if (!rest.consume_front("#")) {
      if (rest.contains('{') && !rest.starts_with("*") && !rest.starts_with("/")) break;
      continue;
    }
    rest = rest.ltrim();
    depth += static_cast<int>(rest.starts_with("if")) - static_cast<int>(rest.starts_with("endif"));
    if (depth <= outermost && (rest.starts_with("include") || rest.starts_with("pragma once")))
      place = line.end() + 1 - text.begin();
  }
  const auto offset = static_cast<std::uint32_t>(place);
  return replace(Range{range->file, offset, offset}, directive + lineEndingOf(text).str());
}

Fixes FixBuilder::offer(std::string title, FixSafety safety) {
  // Instantiations share their template's declarations.
  llvm::stable_sort(edits_, [](const Edit& a, const Edit& b) { return a.range < b.range; });
  edits_.erase(llvm::unique(edits_), edits_.end());
  if (!possible_ || edits_.empty()) return {};
  return {Fix{std::move(title), safety, std::move(edits_)}};
}

}  // namespace cudals
