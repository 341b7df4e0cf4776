#include "analysis/fixes/specifiers.h"

#include <llvm/ADT/SetVector.h>

#include "analysis/base/text.h"

namespace cudals {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

bool isSpace(StringRef word) { return word == "__host__" || word == "__device__"; }

bool meansInline(StringRef word) { return word.trim('_') == "inline" || word.trim('_') == "forceinline"; }
bool forcesInline(StringRef word) { return word.trim('_') == "always_inline" || word.trim('_') == "forceinline"; }

/// These headers of the toolkit define the specifiers for the host compiler.
bool definesSpecifiers(StringRef spelled) {
  return llvm::is_contained({"cuda_runtime.h", "cuda_runtime_api.h", "vector_types.h", "vector_functions.h",
                             "device_launch_parameters.h", "cuda_fp16.h", "cuda_bf16.h", "cuComplex.h", "cublas_v2.h",
                             "cufft.h", "curand.h", "curand_kernel.h", "driver_types.h", "builtin_types.h"},
                            spelled.trim("<>\""));
}

/// Finds out whether a word means something to the host compiler at a place, whichever unit includes the file.
class HostKnowledge {
 public:
  HostKnowledge(Surroundings& surroundings, StringRef word) : surroundings_(surroundings), word_(word) {}

  /// Whether the host compiler already gets past a use of the word that the place can rely on.
  bool isUsedNear(const Range& place) {
    const SourceText& source = surroundings_.sourceOf(place.file);
    const ArrayRef<SourceToken> rest = source.tokensFrom(place.begin);
    // A directive between the place and a later use might be what defines the word.
    const auto* next = llvm::find_if(source.directives(), [&](const SourceDirective& each) {
      return source.offsetOf(each.text) > place.begin && (each.name == "define" || each.name.starts_with("include"));
    });
    const std::size_t end = next != source.directives().end() ? next->position : source.tokens().size();
    return llvm::any_of(source.tokens().take_front(end), [&](const SourceToken& token) {
      const bool isRead = token.condition.of(Reader::HostCompiler) == Odds::Always ||
                          (!rest.empty() && token.branch == rest.front().branch);
      return isRead && (token.text == word_ || (isSpace(word_) && expandsToWord(token)));
    });
  }

  bool isDefinedAbove(const std::string& file, std::uint32_t offset) {
    if (!visited_.insert(file).second) return false;
    const SourceText& source = surroundings_.sourceOf(file);
    return llvm::any_of(source.directives(), [&](const SourceDirective& each) {
      const Odds odds = each.condition.of(Reader::HostCompiler);
      if (source.offsetOf(each.text) >= offset || odds == Odds::Never) return false;
      if (each.defines(word_))
        return odds == Odds::Always || !isSpace(word_) || each.condition.of(Reader::HostPass) == Odds::Never;
      if (each.name != "include" || odds != Odds::Always) return false;
      const std::string spelled = llvm::join(each.words, "");
      if (isSpace(word_) && definesSpecifiers(spelled)) return true;
      return llvm::any_of(surroundings_.workspace().resolve(spelled, file), [&](const std::string& header) {
        return surroundings_.unitsFiles().contains(header) && isDefinedAbove(header, UINT32_MAX);
      });
    });
  }

 private:
  bool expandsToWord(const SourceToken& token) {
    if (token.isInBody) return false;
    return llvm::any_of(surroundings_.definitionsOf(token.text), [&](const SourceDirective* each) {
      return each->condition.of(Reader::HostCompiler) == Odds::Always && llvm::is_contained(each->words, word_);
    });
  }

  Surroundings& surroundings_;
  StringRef word_;
  std::set<std::string> visited_;
};

bool hostCompilerKnows(Surroundings& surroundings, StringRef word, const Range& place) {
  HostKnowledge knowledge(surroundings, word);
  return knowledge.isUsedNear(place) || knowledge.isDefinedAbove(place.file, place.begin);
}

/// What a macro comes to in all configurations.
struct MacroMeaning {
  bool isUsable = true;
  bool isGuarded = false;
  /// Some configuration of the host compiler may get the specifiers.
  bool mayLeak = false;
  bool isAlwaysInline = true;
  bool mayBeInline = false;
  bool mayForceInline = false;
};

class MacroSearch {
 public:
  MacroSearch(Surroundings& surroundings, FunctionId id, const Declaration& declaration, const Range& place)
      : surroundings_(surroundings), scene_(surroundings.scene()), id_(id), declaration_(declaration), place_(place) {}

  /// The project's macro that adds the words, and nothing that would change the declaration otherwise.
  std::optional<Spelling> find(ArrayRef<StringRef> words) {
    std::optional<Spelling> best;
    std::tuple<bool, bool, bool> bestCost;
    for (const StringRef macro : candidates()) {
      const llvm::StringSet<> spaces = spacesInForce(macro);
      const auto isWritten = [&](StringRef word) {
        return llvm::any_of(declaration_.specifiers, [&](const WrittenSpecifier& each) { return each.name == word; });
      };
      if (!llvm::all_of(words, [&](StringRef word) { return spaces.contains(word); }) ||
          !llvm::all_of(spaces.keys(),
                        [&](StringRef word) { return llvm::is_contained(words, word) || isWritten(word); }))
        continue;
      const MacroMeaning meaning = meaningOf(macro);
      const std::optional<Spelling> spelling = spell(macro, meaning);
      if (!spelling) continue;
      const std::tuple cost(!spelling->isCertain, meaning.mayBeInline, spaces.size() > words.size());
      if (!best || cost < bestCost) std::tie(best, bestCost) = std::pair(spelling, cost);
    }
    if (best || words.size() != 2) return best;
    // The project may have a macro for each side.
    const std::optional<Spelling> first = find(words.front());
    std::optional<Spelling> second = find(words.back());
    if (!first || !second || meaningOf(first->text).mayBeInline) return std::nullopt;
    second->text = first->text + " " + second->text;
    second->isCertain &= first->isCertain;
    return second;
  }

 private:
  /// The macros whose definitions name a specifier, or another such macro.
  std::vector<StringRef> candidates() {
    llvm::SetVector<StringRef> found;
    found.insert("__host__");
    found.insert("__device__");
    for (std::size_t next = 0; next != found.size(); ++next) {
      for (const std::string& file : surroundings_.unitsFiles()) {
        const SourceText* source = surroundings_.sourceWith(file, found[next]);
        if (source == nullptr) continue;
        for (const SourceDirective& each : source->directives()) {
          if (each.name == "define" && !each.definesFunctionLike() && llvm::is_contained(each.words, found[next]))
            found.insert(each.words.front());
        }
      }
    }
    return {found.begin() + 2, found.end()};
  }

  llvm::StringSet<> spacesInForce(StringRef macro) {
    llvm::StringSet<> spaces;
    llvm::StringSet<> seen;
    for (llvm::SmallVector<std::string> pending = {macro.str()}; !pending.empty();) {
      const std::string word = pending.pop_back_val();
      if (isSpace(word)) {
        spaces.insert(word);
      } else if (const auto tokens = scene_.syntax.macroAt(word, declaration_.name);
                 tokens && seen.insert(word).second) {
        llvm::append_range(pending, *tokens);
      }
    }
    return spaces;
  }

  MacroMeaning meaningOf(StringRef macro) {
    MacroMeaning meaning;
    for (const SourceDirective* definition : surroundings_.definitionsOf(macro)) {
      meaning.isUsable &= !definition->definesFunctionLike();
      for (const Reader reader : {Reader::HostCompiler, Reader::DevicePass}) {
        if (definition->condition.of(reader) == Odds::Never) continue;
        const llvm::StringSet<> words = surroundings_.expansionsOf(ArrayRef(definition->words).drop_front(), reader);
        const bool isInline = llvm::any_of(words.keys(), meansInline);
        const bool forces = llvm::any_of(words.keys(), forcesInline);
        meaning.isAlwaysInline &= isInline;
        meaning.mayBeInline |= isInline || forces;
        meaning.mayForceInline |= forces;
        meaning.isUsable &= llvm::all_of(words.keys(), [&](StringRef word) {
          return isSpace(word) || meansInline(word) || forcesInline(word) ||
                 !surroundings_.definitionsOf(word).empty() || llvm::is_contained({"__attribute__", "(", ")"}, word);
        });
        meaning.mayLeak |= reader == Reader::HostCompiler && llvm::any_of(words.keys(), isSpace);
      }
    }
    const llvm::StringSet<> all = surroundings_.expansionsOf(macro, Reader::DevicePass);
    meaning.isGuarded =
        llvm::any_of(all.keys(), [&](StringRef word) { return surroundings_.definitionsOf(word).size() > 1; });
    return meaning;
  }

  std::optional<Spelling> spell(StringRef macro, const MacroMeaning& meaning) {
    if (!meaning.isUsable || !meaning.isGuarded) return std::nullopt;
    Spelling spelling{macro.str()};
    if (meaning.mayBeInline) {
      const Function& function = scene_.function(id_);
      const bool isRecursive = llvm::any_of(function.calls, [&](const Call& call) { return call.callee == id_; });
      if (!scene_.syntax.formOf(id_).isInline || function.isLambda || (meaning.mayForceInline && isRecursive))
        return std::nullopt;
      const SourceText& source = surroundings_.sourceOf(place_.file);
      for (const SourceToken& token : source.tokensFrom(place_.begin)) {
        if (token.isDeclared || token.isInBody) break;
        const llvm::StringSet<> words = surroundings_.expansionsOf(token.text, Reader::DevicePass);
        if (llvm::none_of(words.keys(), meansInline)) continue;
        // The compiler rejects a second `inline`.
        if (token.text != "inline" || !meaning.isAlwaysInline) return std::nullopt;
        const std::uint32_t offset = source.offsetOf(token.text);
        spelling.replaces = {place_.file, offset, static_cast<std::uint32_t>(offset + token.text.size())};
      }
    }
    HostKnowledge knowledge(surroundings_, macro);
    spelling.isCertain = knowledge.isUsedNear(place_) || (knowledge.isDefinedAbove(place_.file, place_.begin) &&
                                                          (!meaning.mayLeak || isUsedInSharedCode(macro)));
    return spelling;
  }

  /// Such a use shows that the project's own switch keeps the specifiers from the host compiler.
  bool isUsedInSharedCode(StringRef macro) {
    return llvm::any_of(surroundings_.unitsFiles(), [&](const std::string& file) {
      const SourceText* source = surroundings_.sourceWith(file, macro);
      return source != nullptr && !surroundings_.workspace().hostUnitsReading(file).empty() &&
             llvm::any_of(source->tokens(), [&](const SourceToken& token) {
               return token.text == macro && token.condition.of(Reader::HostCompiler) == Odds::Always;
             });
    });
  }

  Surroundings& surroundings_;
  const Scene& scene_;
  FunctionId id_;
  const Declaration& declaration_;
  const Range& place_;
};

Spelling newMacro(Surroundings& surroundings, ArrayRef<StringRef> words) {
  std::string name = "CUDA";
  for (const StringRef word : words) name += "_" + word.trim('_').upper();
  const auto isTaken = [&](const std::string& file) { return surroundings.sourceWith(file, name) != nullptr; };
  while (llvm::any_of(surroundings.unitsFiles(), isTaken)) name += "_FUNCTION";
  return {.text = name,
          .definition = {"#ifdef __CUDACC__", compose("#define {0} {1}", name, llvm::join(words, " ")), "#else",
                         "#define " + name, "#endif"},
          .isCertain = false};
}

}  // namespace

Spelling spellSpecifiers(Surroundings& surroundings, FunctionId id, const Declaration& declaration, const Range& place,
                         ArrayRef<StringRef> words) {
  Spelling plain{llvm::join(words, " ")};
  const Odds isShared = surroundings.hostCompilerReads(place);
  if (!llvm::all_of(words, isSpace)) return plain;
  if (isShared == Odds::Never && place.file == surroundings.scene().settings().unit) return plain;
  // A header that has such a macro is meant for the host compiler, even if no file here shows that.
  std::optional<Spelling> own = MacroSearch(surroundings, id, declaration, place).find(words);
  if (own && own->isCertain) return std::move(*own);
  if (isShared == Odds::Never ||
      llvm::all_of(words, [&](StringRef word) { return hostCompilerKnows(surroundings, word, place); }))
    return plain;
  plain.isCertain = false;
  if (isShared == Odds::Maybe && place.file.ends_with(".cuh")) return plain;
  // The host compiler might read the header without the file that defines the project's macro.
  if (own && HostKnowledge(surroundings, own->text).isDefinedAbove(place.file, place.begin)) return std::move(*own);
  return newMacro(surroundings, words);
}

}  // namespace cudals
