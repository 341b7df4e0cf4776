#include "analysis/fixes/editing.h"

#include <llvm/ADT/StringExtras.h>

#include "analysis/base/text.h"
#include "analysis/fixes/directive_place.h"
#include "analysis/fixes/specifiers.h"

namespace cudals {

using llvm::StringRef;

StringRef writtenText(const Scene& scene, Spot spot) {
  const std::optional<Range> range = scene.places.writtenRange(spot);
  return range ? scene.places.textIn(*range) : "";
}

StringRef lineEndingOf(StringRef text) { return text.split('\n').first.ends_with("\r") ? "\r\n" : "\n"; }

FixBuilder::FixBuilder(const Scene& scene) : FixBuilder(std::make_shared<Surroundings>(scene)) {}

FixBuilder::FixBuilder(std::shared_ptr<Surroundings> surroundings)
    : surroundings_(std::move(surroundings)), scene_(surroundings_->scene()) {}

FixBuilder& FixBuilder::replace(std::optional<Range> range, std::string text) {
  if (range && scene_.isInWorkspace(range->file) && isEditable(range->file)) {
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
    addSpecifiers(id, declaration, missing);
  }
  return *this;
}

void FixBuilder::addSpecifiers(FunctionId id, const Declaration& declaration, llvm::ArrayRef<StringRef> words) {
  const std::optional<Range>& place = declaration.specifierPlace;
  possible_ &= place && scene_.places.isInUserCode(declaration.name);
  if (!place || !possible_) return;
  const Spelling spelled = spellSpecifiers(*surroundings_, id, declaration, *place, words);
  doubtIf(!spelled.isCertain);
  if (!spelled.definition.empty()) {
    Edit definition = directivesAbove(*surroundings_, *place, spelled.definition);
    replace(std::move(definition.range), std::move(definition.text));
  }
  if (spelled.replaces) {
    replace(spelled.replaces, spelled.text);
  } else {
    replace(place, (scene_.function(id).isLambda ? " " : "") + spelled.text + " ");
  }
}

FixBuilder& FixBuilder::include(Spot use, StringRef header) {
  const std::optional<Range> place = useAtFileScope(*surroundings_, use);
  if (!place) return replace(place, "");
  const std::string spelled = compose("<{0}>", header);
  if (isIncludedAbove(*surroundings_, *place, spelled)) return *this;
  std::vector<std::string> lines = {"#include " + spelled};
  const WorkspaceFiles& workspace = surroundings_->workspace();
  // A header that tests for nvcc is meant for other compilers too.
  const bool isGuarded =
      surroundings_->sourceOf(place->file).conditionAt(place->begin).of(Reader::HostCompiler) == Odds::Never;
  const bool isShared = !workspace.hostUnitsReading(place->file).empty() ||
                        (place->file != scene_.settings().unit && (isGuarded || !workspace.isComplete()));
  // The host compiler may not find the toolkit's headers, and a C compiler has none of C++.
  const bool isToolkits = header.find_first_of("./") != StringRef::npos;
  if (scene_.settings().isCuda && isShared && (isToolkits || surroundings_->isReadAsC(place->file)))
    lines = {"#ifdef __CUDACC__", lines.front(), "#endif"};
  doubtIf(!scene_.settings().isCuda && (isToolkits || surroundings_->isReadAsC(place->file)));
  doubtIf(isIncludedInBraces(*surroundings_, place->file));
  Edit edit = directivesAbove(*surroundings_, *place, lines);
  return replace(std::move(edit.range), std::move(edit.text));
}

FixBuilder& FixBuilder::doubtIf(bool condition) {
  isDoubted_ |= condition;
  return *this;
}

FixBuilder& FixBuilder::doubtIfConfigurable(FunctionId id) {
  for (const Declaration& declaration : scene_.syntax.functionDeclarations(id)) {
    const std::optional<Range> name = scene_.places.locate(declaration.name);
    if (!name || surroundings_->hostCompilerReads(*name) != Odds::Never) return doubtIf(true);
    const SourceText& source = surroundings_->sourceOf(name->file);
    const llvm::ArrayRef<SourceToken> rest = source.tokensFrom(name->begin);
    if (rest.empty()) return doubtIf(true);
    for (const SourceToken& token : source.tokens().drop_front(rest.front().head)) {
      if (token.head != rest.front().head) break;
      // Only a macro or a branch can change what kind of function this is, or what its body names.
      const bool isMacro = !surroundings_->definitionsOf(token.text).empty();
      doubtIf(token.branch != rest.front().branch || (isMacro && surroundings_->isConfigurable(token.text)));
    }
  }
  return *this;
}

FixBuilder& FixBuilder::doubtIfVariable(const CallShape& call) {
  // A macro may use its argument several times, or print it.
  doubtIf(call.isDependent || scene_.places.expansionOf(call.callee).firstToken != call.callee.firstToken);
  doubtIf(surroundings_->hasConfigurableWord(writtenText(scene_, call.callee)));
  const std::optional<Range> name = scene_.places.locate(call.callee);
  for (const Argument& argument : call.arguments) {
    const std::optional<Range> place = scene_.places.locate(argument.spot);
    if (!name || !place || place->file != name->file) return doubtIf(true);
    doubtIf(surroundings_->hasConfigurableWord(scene_.places.textIn({name->file, name->begin, place->end})) ||
            surroundings_->usesConditionalLocal(*place));
  }
  // The types may be spelled anywhere above the call.
  doubtIf(!name || surroundings_->isParameterizedByIncluders({name->file, 0, name->end}));
  for (const std::string& type : call.namedTypes) doubtIf(surroundings_->hasConfigurableWord(type));
  return *this;
}

FixBuilder& FixBuilder::requireNvcc(Spot spot) {
  const std::optional<Range> place = scene_.places.locate(spot);
  const Odds isShared = place ? surroundings_->hostCompilerReads(*place) : Odds::Always;
  possible_ &= isShared != Odds::Always;
  return doubtIf(isShared == Odds::Maybe);
}

Fixes FixBuilder::offer(std::string title, FixSafety safety) {
  // Instantiations share their template's declarations, and functions share the definition of a macro.
  std::set<Edit> seen;
  std::erase_if(edits_, [&](const Edit& edit) { return !seen.insert(edit).second; });
  llvm::stable_sort(edits_, [](const Edit& a, const Edit& b) { return a.range < b.range; });
  if (!possible_ || edits_.empty()) return {};
  return {Fix{std::move(title), isDoubted_ ? FixSafety::NeedsReview : safety, std::move(edits_)}};
}

}  // namespace cudals
