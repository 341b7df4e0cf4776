#include "analysis/fixes/surroundings.h"

#include "analysis/base/files.h"
#include "analysis/base/text.h"

namespace cudals {

using llvm::StringRef;

const WorkspaceFiles& Surroundings::workspace() {
  if (!workspace_) workspace_.emplace(scene_.job);
  return *workspace_;
}

const std::set<std::string>& Surroundings::unitsFiles() {
  if (unitsFiles_.empty()) {
    for (std::string& file : scene_.syntax.usersFiles()) unitsFiles_.insert(std::move(file));
  }
  return unitsFiles_;
}

const std::string& Surroundings::textOf(const std::string& file) {
  const auto [known, isNew] = texts_.try_emplace(file);
  if (isNew)
    known->second = unitsFiles().contains(file) ? scene_.places.textOf(file).str() : readFile(file).value_or("");
  return known->second;
}

const SourceText& Surroundings::sourceOf(const std::string& file) {
  return sources_.try_emplace(file, textOf(file)).first->second;
}

const SourceText* Surroundings::sourceWith(const std::string& file, StringRef word) {
  // An operator's symbol is a token of its own.
  if (word.starts_with("operator")) return StringRef(textOf(file)).contains("operator") ? &sourceOf(file) : nullptr;
  return findWord(textOf(file), word) != StringRef::npos ? &sourceOf(file) : nullptr;
}

Odds Surroundings::hostCompilerReads(const Range& place) {
  if (scene_.settings().isOpenCl ||
      sourceOf(place.file).conditionAt(place.begin).of(Reader::HostCompiler) == Odds::Never)
    return Odds::Never;
  if (!scene_.settings().isCuda || !workspace().hostUnitsReading(place.file).empty()) return Odds::Always;
  return workspace().isComplete() || place.file == scene_.settings().unit ? Odds::Never : Odds::Maybe;
}

bool Surroundings::isReadAsC(const std::string& file) {
  return llvm::any_of(workspace().hostUnitsReading(file), [](StringRef unit) { return unit.ends_with(".c"); });
}

const std::vector<const SourceDirective*>& Surroundings::definitionsOf(StringRef macro) {
  const auto [known, isNew] = definitions_.try_emplace(macro.str());
  if (!isNew || !isIdentifier(macro)) return known->second;
  for (const std::string& file : unitsFiles()) {
    const SourceText* source = sourceWith(file, macro);
    if (source == nullptr) continue;
    for (const SourceDirective& directive : source->directives()) {
      if (directive.defines(macro)) known->second.push_back(&directive);
    }
  }
  return known->second;
}

llvm::StringSet<> Surroundings::expansionsOf(llvm::ArrayRef<StringRef> words, Reader reader) {
  llvm::StringSet<> found;
  for (llvm::SmallVector<StringRef> pending(words); !pending.empty();) {
    const StringRef word = pending.pop_back_val();
    if (!found.insert(word).second) continue;
    for (const SourceDirective* definition : definitionsOf(word)) {
      if (definition->condition.of(reader) != Odds::Never) llvm::append_range(pending, definition->words);
    }
  }
  return found;
}

bool Surroundings::isConfigurable(StringRef word) {
  if (!isIdentifier(word)) return false;
  const auto [known, isNew] = configurable_.try_emplace(word.str());
  if (!isNew) return known->second;
  const auto isGiven = [&](StringRef flag) { return flag.consume_front("-D") && flag.split('=').first == word; };
  if (llvm::any_of(scene_.settings().languageFlags, isGiven)) return known->second = true;
  std::vector<StringRef> used;
  for (const SourceDirective* definition : definitionsOf(word)) {
    if (definition->isInConditional || definitionsOf(word).size() > 1) return known->second = true;
    llvm::append_range(used, definition->words);
  }
  for (const std::string& file : unitsFiles()) {
    for (const SourceToken* declared : declarationsIn(file, word)) {
      if (declared->condition.varies() || declared->condition.tellsSides()) return known->second = true;
      llvm::append_range(used, sourceOf(file).headOf(*declared));
    }
  }
  return known->second = llvm::any_of(used, [&](StringRef each) { return isConfigurable(each); });
}

bool Surroundings::hasConfigurableWord(StringRef code) {
  const SourceText source(code.str());
  return llvm::any_of(source.directives(), [](const SourceDirective& each) { return each.isInConditional; }) ||
         llvm::any_of(source.tokens(), [&](const SourceToken& each) { return isConfigurable(each.text); });
}

bool Surroundings::usesConditionalLocal(const Range& code) {
  const SourceText& source = sourceOf(code.file);
  const llvm::ArrayRef<SourceToken> rest = source.tokensFrom(code.begin);
  if (rest.empty()) return false;
  const std::vector<StringRef> words = wordsOf(source.text().slice(code.begin, code.end));
  const SourceToken& first = rest.front();
  return llvm::any_of(source.tokens().drop_back(rest.size()).drop_front(first.head), [&](const SourceToken& token) {
    return token.branch > source.tokens()[first.head].branch && token.branch != first.branch &&
           isIdentifier(token.text) && llvm::is_contained(words, token.text);
  });
}

bool Surroundings::definesOrAliases(const std::string& file, StringRef word) {
  const SourceText* source = sourceWith(file, word);
  if (source == nullptr) return false;
  return llvm::any_of(source->directives(), [&](const SourceDirective& each) { return each.defines(word); }) ||
         llvm::any_of(declarationsIn(file, word), [&](const SourceToken* token) {
           const StringRef first = source->tokens()[token->head].text;
           return token->owner.empty() && (first == "typedef" || first == "using");
         });
}

bool Surroundings::isParameterizedByIncluders(const Range& code) {
  std::set<std::string> others = workspace().companionsOf(code.file);
  std::erase_if(others, [&](const std::string& file) { return unitsFiles().contains(file); });
  if (others.empty()) return false;
  llvm::StringSet<> seen;
  for (const SourceToken& token : sourceOf(code.file).tokensFrom(code.begin)) {
    if (sourceOf(code.file).offsetOf(token.text) >= code.end) break;
    if (!isIdentifier(token.text) || !seen.insert(token.text).second) continue;
    const auto defines = [&](const std::string& file) {
      return file != code.file && definesOrAliases(file, token.text);
    };
    if (llvm::any_of(unitsFiles(), defines) && llvm::any_of(others, defines)) return true;
  }
  return false;
}

std::vector<const SourceToken*> Surroundings::declarationsIn(const std::string& file, StringRef word) {
  std::vector<const SourceToken*> declarations;
  const SourceText* source = sourceWith(file, word);
  if (source == nullptr) return declarations;
  for (const SourceToken& token : source->tokens()) {
    if (token.isDeclared && source->nameAt(token) == word) declarations.push_back(&token);
  }
  return declarations;
}

bool Surroundings::isAmong(const std::string& file, const SourceToken& token, llvm::ArrayRef<Spot> spots) {
  const std::uint32_t offset = sourceOf(file).offsetOf(token.text);
  return llvm::any_of(spots, [&](Spot spot) {
    const std::optional<Range> place = scene_.places.locate(spot);
    // A destructor's name starts at its tilde.
    return place && place->file == file && place->begin <= offset && offset <= place->end;
  });
}

}  // namespace cudals
