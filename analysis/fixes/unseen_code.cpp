#include "analysis/fixes/unseen_code.h"

#include <llvm/ADT/Sequence.h>

#include "analysis/base/text.h"
#include "analysis/project/file_tree.h"

namespace cudals {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

/// Code that has only such words, and the names of numbers, compiles for both sides.
bool isNeutral(StringRef token) {
  static const llvm::StringSet<> words = {
      "__restrict", "__restrict__", "__VA_ARGS__", "assert",  "auto",        "bool",   "break",   "case",    "char",
      "const",      "constexpr",    "continue",    "default", "do",          "double", "else",    "false",   "float",
      "for",        "if",           "int",         "int32_t", "int64_t",     "long",   "nullptr", "printf",  "return",
      "short",      "signed",       "size_t",      "sizeof",  "static_cast", "switch", "true",    "typedef", "uint32_t",
      "uint64_t",   "unsigned",     "using",       "void",    "while"};
  return words.contains(token) || (!isIdentifier(token) && token != "<<<");
}

bool dispatchesOnTarget(StringRef word) { return word.starts_with("NV_") && word.ends_with("_TARGET"); }

/// The tokens in the parentheses that `tokens` start with.
ArrayRef<SourceToken> argumentsAt(ArrayRef<SourceToken> tokens) {
  int depth = 0;
  return tokens.take_while([&](const SourceToken& token) {
    depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
    return depth > 0;
  });
}

/// Judges whether the words of a body mean something that compiles for one side, in every configuration.
class BodyCheck {
 public:
  BodyCheck(Surroundings& surroundings, const FunctionForm& form, Reader side, Spot place)
      : surroundings_(surroundings),
        form_(form),
        side_(side),
        place_(place),
        isSideSeen_((side == Reader::DevicePass) == surroundings.scene().job.pass.isDevice()) {}

  bool suits(const SourceText& body) {
    if (llvm::any_of(body.directives(), [&](const SourceDirective& each) {
          return each.name.starts_with("include") && isUnseen(each.condition);
        }))
      return false;
    for (ArrayRef<SourceToken> rest = body.tokens().drop_front(); !rest.empty(); rest = rest.drop_front()) {
      const SourceToken& token = rest.front();
      if (token.condition.of(side_) == Odds::Never) continue;
      if (isUnseen(token.condition) ? !isPlain(token.text) : !isSteady(token.text)) return false;
      const auto isPlainToken = [&](const SourceToken& each) { return isPlain(each.text); };
      if (mayDropArguments(token.text) && !llvm::all_of(argumentsAt(rest.drop_front()), isPlainToken)) return false;
    }
    return true;
  }

 private:
  /// Whether the side may compile code that this pass has skipped.
  [[nodiscard]] bool isUnseen(const Condition& condition) const {
    return condition.of(side_) == Odds::Maybe ||
           (condition.of(side_) == Odds::Always && !isSideSeen_ && condition.tellsSides());
  }

  bool isPlain(StringRef word) {
    if (isNeutral(word) || llvm::is_contained(form_.scalars, word)) return true;
    const auto& definitions = surroundings_.definitionsOf(word);
    if (definitions.empty()) return false;
    const auto [known, isNew] = plain_.try_emplace(word, true);
    if (!isNew) return known->second;
    return plain_[word] = llvm::all_of(definitions, [&](const SourceDirective* each) { return isPlainMacro(*each); });
  }

  bool isPlainMacro(const SourceDirective& definition) {
    if (definition.condition.of(side_) == Odds::Never) return true;
    const ArrayRef<StringRef> words = ArrayRef(definition.words).drop_front();
    const ArrayRef<StringRef> parameters = definition.definesFunctionLike()
                                               ? words.take_until([](StringRef word) { return word == ")"; })
                                               : words.take_front(0);
    return llvm::all_of(words, [&](StringRef word) { return llvm::is_contained(parameters, word) || isPlain(word); });
  }

  /// Whether the word means what this pass has seen, or else something plain.
  bool isSteady(StringRef word) {
    if (isNeutral(word) || llvm::is_contained(form_.scalars, word) || !visited_.insert(word).second) return true;
    if (dispatchesOnTarget(word)) return false;
    const auto definitions =
        llvm::make_filter_range(surroundings_.definitionsOf(word),
                                [&](const SourceDirective* each) { return each->condition.of(side_) != Odds::Never; });
    // A file may be included again after the macro has been redefined.
    const bool isRedefined = llvm::hasNItemsOrMore(definitions, 2);
    for (const SourceDirective* definition : definitions) {
      const auto isSteadyWord = [&](StringRef each) { return isSteady(each) && !hidesArguments(each); };
      if (!isPlainMacro(*definition) &&
          (isRedefined || isUnseen(definition->condition) || !llvm::all_of(definition->words, isSteadyWord)))
        return false;
    }
    return !hasAlternatives(word);
  }

  /// Whether branches of conditionals declare the word in several ways, other than as a name for a number's type.
  bool hasAlternatives(StringRef word) {
    std::set<std::pair<StringRef, std::uint32_t>> branches;
    bool arePlain = true;
    for (const std::string& file : surroundings_.unitsFiles()) {
      for (const SourceToken* declared : surroundings_.declarationsIn(file, word)) {
        if (!declared->condition.varies() && !declared->condition.tellsSides()) continue;
        if (declared->condition.of(side_) == Odds::Never) continue;
        if (!isSideSeen_ && declared->condition.tellsSides()) return true;
        branches.emplace(file, declared->branch);
        const std::vector<StringRef> head = surroundings_.sourceOf(file).headOf(*declared);
        arePlain &= llvm::is_contained({"typedef", "using", "constexpr"}, head.front()) &&
                    !llvm::is_contained(head, "(") &&
                    llvm::all_of(head, [&](StringRef each) { return each == word || isPlain(each); });
      }
    }
    return branches.size() > 1 && !arePlain;
  }

  /// Whether the word is a macro that may have kept its arguments from this pass, and compile them in another.
  bool hidesArguments(StringRef word) {
    if (word == "assert") return surroundings_.scene().syntax.macroAt("NDEBUG", place_).has_value();
    return llvm::any_of(surroundings_.definitionsOf(word), [&](const SourceDirective* each) {
      return each->definesFunctionLike() && isUnseen(each->condition);
    });
  }

  bool mayDropArguments(StringRef word) {
    if (!isIdentifier(word)) return false;
    const llvm::StringSet<> expansions = surroundings_.expansionsOf(word, side_);
    if (llvm::any_of(expansions.keys(), [&](StringRef each) { return hidesArguments(each); })) return true;
    // A library's or the command's macro may do as `assert` does.
    return word != "assert" && surroundings_.definitionsOf(word).empty() &&
           surroundings_.scene().syntax.macroAt(word, place_).has_value();
  }

  Surroundings& surroundings_;
  const FunctionForm& form_;
  Reader side_;
  Spot place_;
  bool isSideSeen_;
  llvm::StringMap<bool> plain_;
  llvm::StringSet<> visited_;
};

}  // namespace

UnseenCode::UnseenCode(Surroundings& surroundings, FunctionId id)
    : surroundings_(surroundings), scene_(surroundings.scene()), id_(id), form_(scene_.syntax.formOf(id)) {
  companions_ = surroundings.unitsFiles();
  for (const Declaration& declaration : scene_.syntax.functionDeclarations(id)) {
    const std::optional<Range> name = scene_.places.locate(declaration.name);
    isInHeader_ |= !name || name->file != scene_.settings().unit;
    if (!name) continue;
    companions_.merge(surroundings.workspace().companionsOf(name->file));
    const SourceText& source = surroundings.sourceOf(name->file);
    const ArrayRef<SourceToken> rest =
        source.tokensFrom(name->begin).drop_while([](const SourceToken& token) { return token.text == "~"; });
    if (!rest.empty() && !scene_.function(id).isLambda) word_ = source.nameAt(rest.front());
  }
  scope_ = companions_;
  if (form_.isExported && !form_.isInline)
    scope_.insert(surroundings.workspace().all().begin(), surroundings.workspace().all().end());
  if (word_.empty()) return;
  for (const std::string& file : scope_) findMentions(file, word_);
}

void UnseenCode::findMentions(const std::string& file, StringRef word) {
  const SourceText* source = surroundings_.sourceWith(file, word);
  if (source == nullptr) return;
  const bool isRead = surroundings_.unitsFiles().contains(file);
  const auto add = [&](StringRef text, bool isSeen) {
    hostMentions_.push_back({file, source->offsetOf(text), source->offsetOf(text)});
    hasUnreadMention_ |= !isSeen && !surroundings_.workspace().isHostUnit(file);
  };
  const SourceToken* hiddenUntil = source->tokens().begin();
  for (const SourceToken& token : source->tokens()) {
    if (isHiddenByNdebug(token.text))
      hiddenUntil = std::max(hiddenUntil, argumentsAt({std::next(&token), source->tokens().end()}).end());
    if (!word.starts_with(token.text) || source->nameAt(token) != word) continue;
    isDeclaredElsewhere_ |= token.isDeclared && !isRead;
    // A class's name is no call of its constructor.
    if (token.isDeclared || word == form_.owner || isDeviceOnly(file, token)) continue;
    add(token.text, isRead && !token.condition.varies() && !token.condition.tellsSides() && &token >= hiddenUntil);
  }
  for (const SourceDirective& directive : source->directives()) {
    if (directive.name != "define" || word == form_.owner) continue;
    if (const auto found = llvm::find(directive.words, word); found != directive.words.end()) add(*found, false);
  }
}

bool UnseenCode::isHiddenByNdebug(StringRef word) const {
  return word == "assert" && scene_.syntax.macroAt("NDEBUG", scene_.function(id_).spot).has_value();
}

bool UnseenCode::isDeviceOnly(const std::string& file, const SourceToken& token) const {
  if (token.condition.of(Reader::HostPass) == Odds::Never && token.condition.of(Reader::HostCompiler) == Odds::Never)
    return true;
  const SourceText& source = surroundings_.sourceOf(file);
  const std::uint32_t offset = source.offsetOf(token.text);
  if (!token.isInBody || surroundings_.hostCompilerReads({file, offset, offset}) == Odds::Always) return false;
  const llvm::StringSet<> head = surroundings_.expansionsOf(source.headOf(token), Reader::HostPass);
  if (head.contains("__global__") || (head.contains("__device__") && !head.contains("__host__"))) return true;
  // Only the tree tells that the token lies in a lambda for the device.
  return surroundings_.unitsFiles().contains(file) && llvm::any_of(scene_.reach.liveInUserCode(), [&](FunctionId each) {
           const Function& caller = scene_.function(each);
           return caller.isLambda && caller.space == Space::Device && llvm::any_of(caller.calls, [&](const Call& call) {
                    return surroundings_.isAmong(file, token, call.spot);
                  });
         });
}

bool UnseenCode::isDefinedAround(const Range& place) const {
  const std::optional<Range>& own = form_.definition;
  return own && own->file == place.file && own->begin <= place.begin && place.begin < own->end;
}

bool UnseenCode::mayBePasted() const {
  const auto pastes = [&](const std::string& file) {
    return StringRef(surroundings_.textOf(file)).contains("##") &&
           llvm::any_of(surroundings_.sourceOf(file).directives(),
                        [](const SourceDirective& each) { return llvm::is_contained(each.words, "##"); });
  };
  const auto holds = [&](StringRef piece) {
    return llvm::any_of(scope_, [&](const std::string& file) {
      return findWord(surroundings_.textOf(file), piece) != StringRef::npos;
    });
  };
  const StringRef word = word_;
  const auto splitsAt = [&](std::size_t at) { return holds(word.take_front(at)) && holds(word.drop_front(at)); };
  return word.size() > 1 && llvm::any_of(scope_, pastes) &&
         llvm::any_of(llvm::seq<std::size_t>(1, word.size()), splitsAt);
}

bool UnseenCode::mayHaveHiddenCallers() const {
  const std::string& unit = scene_.settings().unit;
  const WorkspaceFiles& workspace = surroundings_.workspace();
  // Code outside the workspace may include a header, or load a symbol by its C name.
  if (isInHeader_ || form_.isExternC || isDeclaredElsewhere_ || !workspace.isComplete() ||
      workspace.readersOf(unit).size() > 1 || mayBePasted())
    return true;
  // A template may call what it does not name, as may an operator or a range-based loop in code that is skipped.
  const SourceText& source = surroundings_.sourceOf(unit);
  const auto isSkippable = [&](const SourceToken& token) {
    if (token.condition.varies() || token.condition.tellsSides() || isHiddenByNdebug(token.text) ||
        dispatchesOnTarget(token.text))
      return !isDeviceOnly(unit, token);
    const bool isCall = token.isInBody && &token != &source.tokens().back() && std::next(&token)->text == "(";
    return isCall && !surroundings_.definitionsOf(token.text).empty() && !isDeviceOnly(unit, token);
  };
  return llvm::any_of(source.tokens(), isSkippable);
}

bool UnseenCode::mayNotSuit(Reader side) const {
  if (!form_.definition) return scene_.function(id_).isDefined && scene_.function(id_).space != Space::Inferred;
  if (surroundings_.isParameterizedByIncluders(*form_.definition)) return true;
  const SourceText body(scene_.places.textIn(*form_.definition).str());
  return !body.tokens().empty() && !BodyCheck(surroundings_, form_, side, scene_.function(id_).spot).suits(body);
}

bool UnseenCode::hasOtherDeclarations() const {
  if (word_.empty()) return false;
  const bool isVirtual = scene_.function(id_).isVirtual;
  const auto isOther = [&](const std::string& file, const SourceToken& token) {
    const SourceText& source = surroundings_.sourceOf(file);
    if (!isIdentifier(token.text) || token.isInBody || source.nameAt(token) != word_) return false;
    const std::vector<StringRef> head = source.headOf(token);
    // A specialisation takes its sides from the template.
    if (head.size() > 2 && head[0] == "template" && head[2] == ">" && form_.isTemplated)
      return (token.isDeclared ||
              (word_ != form_.owner && &token != &source.tokens().back() && std::next(&token)->text == "<")) &&
             !surroundings_.isAmong(file, token, form_.namesakes);
    const bool isQualified = &token != source.tokens().begin() && std::prev(&token)->text == "::";
    const bool isOwners =
        token.owner == form_.owner || (isVirtual && word_ != form_.owner) || (form_.owner.empty() && isQualified);
    const bool isSeen =
        surroundings_.unitsFiles().contains(file) && !token.condition.varies() && !token.condition.tellsSides();
    return token.isDeclared && isOwners && !isSeen && !surroundings_.isAmong(file, token, form_.namesakes);
  };
  return llvm::any_of(companions_, [&](const std::string& file) {
    const SourceText* source = surroundings_.sourceWith(file, word_);
    return source != nullptr &&
           llvm::any_of(source->tokens(), [&](const SourceToken& token) { return isOther(file, token); });
  });
}

bool UnseenCode::mayHaveOtherInstantiations() const {
  if (!form_.isTemplated) return false;
  if (hasUnreadMention_) return true;
  // Another unit may reach the template through others, without naming it.
  const bool hasOtherUnits = llvm::any_of(companions_, [&](const std::string& file) {
    return !surroundings_.unitsFiles().contains(file) && !isHeader(file) && !surroundings_.workspace().isHostUnit(file);
  });
  if (!hasOtherUnits || !form_.definition) return false;
  // nvcc only warns of the host calls of such an instantiation, but a branch that it takes may hold anything.
  const SourceText body(scene_.places.textIn(*form_.definition).str());
  const auto isIfConstexpr = [](const SourceToken& a, const SourceToken& b) {
    return a.text == "if" && b.text == "constexpr";
  };
  const auto promotesWarnings = [](const BuildSettings* unit) {
    return unit->warnings.allAreErrors ||
           llvm::is_contained(llvm::make_second_range(unit->warnings.byNumber), WarningAction::Error);
  };
  return promotesWarnings(&scene_.settings()) ||
         llvm::any_of(surroundings_.workspace().cudaUnitsReading(form_.definition->file), promotesWarnings) ||
         llvm::adjacent_find(body.tokens(), isIfConstexpr) != body.tokens().end();
}

bool UnseenCode::needsFlagThatOthersLack() const {
  if (!form_.definition || form_.definition->file == scene_.settings().unit) return false;
  const Function& function = scene_.function(id_);
  const bool launches = llvm::any_of(function.calls, [](const Call& call) { return call.kind == CallKind::Launch; });
  const bool relaxes = llvm::any_of(function.calls, [&](const Call& call) {
    const Function& callee = scene_.function(call.callee);
    return call.runsCallee() && callee.isConstexpr && callee.space == Space::Host;
  });
  const BuildSettings& own = scene_.settings();
  return llvm::any_of(surroundings_.workspace().cudaUnitsReading(form_.definition->file),
                      [&](const BuildSettings* unit) {
                        return unit->unit != own.unit &&
                               ((launches && !unit->relocatable) || (function.isLambda && !unit->extendedLambda) ||
                                (relaxes && own.relaxedConstexpr && !unit->relaxedConstexpr));
                      });
}

bool UnseenCode::isDefinedInHostUnit() const {
  return form_.definition && !form_.isInline && isCOrCpp(form_.definition->file) &&
         !form_.definition->file.ends_with(".cu");
}

bool isForDeviceOnly(Surroundings& surroundings, Spot spot) {
  const Scene& scene = surroundings.scene();
  const std::optional<Range> place = scene.places.locate(scene.places.expansionOf(spot));
  if (!place || !surroundings.unitsFiles().contains(place->file)) return false;
  const ArrayRef<SourceToken> rest = surroundings.sourceOf(place->file).tokensFrom(place->begin);
  if (rest.empty()) return false;
  const auto tellsSides = [&](StringRef word) {
    return dispatchesOnTarget(word) || llvm::any_of(surroundings.definitionsOf(word), [](const SourceDirective* each) {
             return each->condition.tellsSides();
           });
  };
  const llvm::StringSet<> expansions = surroundings.expansionsOf(rest.front().text, Reader::DevicePass);
  return rest.front().condition.of(Reader::HostPass) == Odds::Never || llvm::any_of(expansions.keys(), tellsSides);
}

}  // namespace cudals
