#include "analysis/frontend/edit/body_editor.h"

#include <clang/AST/DeclTemplate.h>

#include "analysis/base/raw_text.h"
#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/dialect/pragmas.h"
#include "analysis/frontend/internals/completion_mode.h"
#include "analysis/frontend/internals/late_body.h"

namespace cudals {

using namespace clang;

namespace {

/// Stands for the word at the cursor, so that the place is carried through macros.
constexpr llvm::StringLiteral cursorMark = "__cudals_cursor";

/// A local declaration of a function or an `extern` variable bears on later ones. Shared memory is spared: it is
/// common, and all that it can cause there is an error.
bool declaresOutsideNames(const DeclContext& scope) {
  return llvm::any_of(scope.noload_decls(), [](const Decl* local) {
    if (local->isLocalExternDecl()) return findAnnotation(*local, "shared") == nullptr;
    return isa<CXXRecordDecl, CXXMethodDecl>(local) && declaresOutsideNames(*cast<DeclContext>(local));
  });
}

/// Whether the tokens are one body that ends with the last of them. With `strict`, all brackets have to pair up.
bool isOneBody(ArrayRef<Token> tokens, bool strict) {
  if (tokens.empty()) return false;
  const bool hasInitializers = tokens.front().is(tok::colon);
  SmallVector<tok::TokenKind> expected;
  for (const Token& token : tokens) {
    if (token.is(tok::l_brace)) expected.push_back(tok::r_brace);
    if (strict && token.isOneOf(tok::l_paren, tok::l_square))
      expected.push_back(token.is(tok::l_paren) ? tok::r_paren : tok::r_square);
    if (token.is(tok::r_brace) || (strict && token.isOneOf(tok::r_paren, tok::r_square))) {
      if (expected.empty() || token.isNot(expected.pop_back_val())) return false;
      if (expected.empty() && !hasInitializers) return &token == &tokens.back();
    }
  }
  return expected.empty() && tokens.back().is(tok::r_brace);
}

}  // namespace

const Bodies& BodyEditor::bodies() {
  if (bodies_) return *bodies_;
  const SourceLocation first = bodies_.emplace(compilation_, collector_).start();
  macros_.emplace(compilation_.preprocessor(), first);
  declarations_ = declarationsFrom(compilation_.context(), first);
  return *bodies_;
}

bool BodyEditor::edit(SourceFile& file, const std::shared_ptr<const std::string>& text) {
  const auto changes = bodies().changesTo(file, *text);
  if (!changes) return false;
  file.text = text;
  return llvm::all_of(*changes, [&](const BodyChange& change) {
    if (StringRef(change.before).count('\n') != StringRef(change.after).count('\n') &&
        lineUses_.matterBehind(file, file.currentOffset(change.body->end)))
      return false;
    tellNewNames(change);
    lastFile_ = &file;
    lastChange_ = change;
    repairs_ = {};
    return replaceBody(file, change);
  });
}

bool BodyEditor::repair(ArrayRef<Repair> repairs) {
  bool isNew = false;
  for (const Repair& each : repairs) {
    if (lastFile_ == nullptr || !isInBody(each.front().anchor, *lastFile_, *lastChange_.body)) return false;
    isNew |= repairs_.add(each, compilation_.sources());
  }
  lastChange_.before = lastChange_.after;
  return !isNew || replaceBody(*lastFile_, lastChange_);
}

void BodyEditor::tellNewNames(const BodyChange& change) {
  PassRecord* record = compilation_.passRecord();
  if (record == nullptr || !record->mentionsNames()) return;
  const llvm::DenseSet<StringRef> known(llvm::from_range, tokensOf(change.before));
  for (const StringRef token : tokensOf(change.after)) {
    if (!known.contains(token)) record->addNewName(token);
  }
}

bool BodyEditor::isInBody(SourceLocation location, const SourceFile& file, const Body& body) const {
  const std::optional<Position> position =
      compilation_.map().positionOf(compilation_.sources().getExpansionLoc(location));
  return position && position->file == &file && file.currentOffset(body.begin) <= position->offset &&
         position->offset < file.currentOffset(body.end);
}

bool BodyEditor::replaceBody(SourceFile& file, const BodyChange& change) {
  const Body& body = *change.body;
  const std::string& before = change.before;
  std::vector<LoggedError>& errors = compilation_.log().errors();
  const std::size_t errorsBefore = errors.size();
  if (!dropErrorsOf(file, body)) return false;
  // Recovering from an error, the parser may have taken the wrong brace for the body's end.
  if (errors.size() != errorsBefore && !hasBalancedBraces(before.starts_with(":") ? "{" + before + "}" : before))
    return false;

  const std::size_t errorsLeft = errors.size();
  // Later code keeps its values of __COUNTER__ only if the body takes as many as before.
  std::vector<PositionMacros::Count>& counts = compilation_.positionMacros().counts;
  const auto isOwn = [&](const PositionMacros::Count& count) { return isInBody(count.name, file, body); };
  if (const auto first = llvm::find_if(counts, isOwn); first != counts.end())
    compilation_.preprocessor().setCounterValue(first->value);
  const std::size_t countsBefore = counts.size();
  std::erase_if(counts, isOwn);
  const std::optional<Fragment> fragment = lexFragment(file, change, *file.text, repairs_);
  if (!fragment || errors.size() != errorsLeft || counts.size() != countsBefore) return false;
  compilation_.map().replace(file,
                             {body.begin, body.end, static_cast<std::uint32_t>(change.after.size()), fragment->id});
  FunctionDecl& function = *body.function;
  if (!isOneBody(fragment->tokens, function.getLexicalParent()->isRecord() || change.after.starts_with(":")) ||
      !parseBody(function, fragment->tokens, bodies().whereParsed(file, body))) {
    return false;
  }
  collector_.bodyChanged(function);
  outdateInstantiations(function);
  return true;
}

bool BodyEditor::dropErrorsOf(const SourceFile& file, const Body& body) {
  const SourceManager& sources = compilation_.sources();
  const auto liesInside = [&](Spot spot) { return isInBody(firstOf(spot), file, body); };
  bool isSafe = true;
  std::erase_if(compilation_.log().errors(), [&](const LoggedError& logged) {
    // Which of two declarations is the wrong one depends on the order in which they are parsed.
    isSafe &= logged.error.kind != CompilerErrorKind::ConflictingExtern;
    if (logged.cause == ErrorCause::DeferredInstantiation) return false;
    if (logged.cause == ErrorCause::Parsing && liesInside(logged.error.spot)) return true;
    isSafe &= logged.cause != ErrorCause::RememberedWork && !liesInside(logged.error.spot) &&
              logged.function != body.function &&
              llvm::none_of(logged.error.notes, [&](const SpotNote& note) { return liesInside(note.spot); });
    return false;
  });
  const MacroDirective* pragma =
      compilation_.preprocessor().getLocalMacroDirectiveHistory(&diagnosticPragmaLog(compilation_.preprocessor()));
  for (; pragma != nullptr && !sources.isLoadedSourceLocation(pragma->getLocation()); pragma = pragma->getPrevious()) {
    isSafe &= !liesInside(spotOf(pragma->getLocation()));
  }
  return isSafe;
}

std::optional<BodyEditor::Fragment> BodyEditor::lexFragment(const SourceFile& file, const BodyChange& change,
                                                            StringRef whole, const RepairSet& repairs) {
  const std::string& text = change.after;
  SourceManager& sources = compilation_.sources();
  Preprocessor& preprocessor = compilation_.preprocessor();
  const SourceLocation origin = sources.getComposedLoc(file.id, change.body->begin);
  const FileID fragment = sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, file.path),
                                               sources.getFileCharacteristic(origin), 0, 0, origin);
  if (fragment.isInvalid()) return std::nullopt;
  // A #line further up shifts the count.
  const unsigned line = whole.take_front(change.offset).count('\n') + 1 + sources.getPresumedLineNumber(origin) -
                        sources.getSpellingLineNumber(origin);
  // A line note names the line after its own.
  if (line > 1)
    sources.AddLineNote(sources.getLocForStartOfFile(fragment), line + 1, -1, false, false,
                        sources.getFileCharacteristic(origin));
  if (macros_) macros_->rewindTo(origin);

  const auto lastPragma = [&] {
    return preprocessor.getLocalMacroDirectiveHistory(&diagnosticPragmaLog(preprocessor));
  };
  const MacroDirective* pragmaBefore = lastPragma();
  preprocessor.EnterSourceFile(fragment, nullptr, origin);
  std::vector<Token> tokens = compilation_.lex(repairs);
  const bool endsAtBrace =
      !tokens.empty() && tokens.back().getLocation() == sources.getComposedLoc(fragment, text.size() - 1);
  if (!endsAtBrace || lastPragma() != pragmaBefore) return std::nullopt;
  return Fragment{fragment, std::move(tokens)};
}

bool BodyEditor::parseBody(FunctionDecl& function, ArrayRef<Token> tokens, SourceLocation place) {
  Sema& sema = compilation_.sema();
  const SourceManager& sources = compilation_.sources();
  const HiddenDeclarations later(declarations_, place, sources);
  const auto isAltered = [&](const Token& token) {
    if (token.isOneOf(tok::kw_struct, tok::kw_class, tok::kw_union)) return compilation_.changesPacking();
    return token.is(tok::identifier) && later.alters(token.getIdentifierInfo());
  };
  if (llvm::any_of(tokens, isAltered) || declaresOutsideNames(function) || sema.LateTemplateParser == nullptr)
    return false;

  const std::size_t errorsBefore = compilation_.log().errors().size();
  const auto instantiations = [&] {
    return later.changesInstantiations() ? instantiationsUsedBy(function) : llvm::DenseSet<const Decl*>();
  };
  const llvm::DenseSet<const Decl*> usedBefore = instantiations();
  const bool wasEmpty = hasEmptyBody(function);
  parseLate(compilation_.parser(), function, tokens);
  // Whether a constructor or destructor does anything decides what variables of its class may be.
  const bool runsByItself =
      isa<CXXConstructorDecl, CXXDestructorDecl>(function) && function.getMinRequiredArguments() == 0;
  if ((runsByItself && (wasEmpty || hasEmptyBody(function))) || instantiations() != usedBefore) return false;
  const auto* block = dyn_cast_or_null<CompoundStmt>(function.getBody());
  if (compilation_.parser().getCurToken().isNot(tok::eof) || function.isInvalidDecl() || block == nullptr ||
      block->getRBracLoc() != tokens.back().getLocation() || declaresOutsideNames(function)) {
    return false;
  }

  // An error that involves later or replaced code is not the one that a fresh parse would give.
  const auto isOutOfReach = [&](const SpotNote& note) {
    const SourceLocation location = sources.getExpansionLoc(firstOf(note.spot));
    return location.isValid() && compilation_.map().fileOf(sources.getFileID(location)) != nullptr &&
           (!compilation_.map().positionOf(location) || sources.isBeforeInTranslationUnit(place, location));
  };
  return llvm::none_of(ArrayRef(compilation_.log().errors()).drop_front(errorsBefore), [&](const LoggedError& logged) {
    const CompilerError& error = logged.error;
    return logged.cause != ErrorCause::Parsing || llvm::any_of(error.notes, isOutOfReach) ||
           isOutOfReach({error.spot}) || (later.hidesClassDefinitions() && logged.namesIncompleteType);
  });
}

BodyEditor::Trial BodyEditor::tryCompletion(const SourceFile& file, StringRef text, const CompletionPoint& point) {
  std::optional<BodyChange> change = bodies().at(file, text, point.offset);
  if (!change || declaresOutsideNames(*change->body->function) || compilation_.sema().LateTemplateParser == nullptr)
    return {};
  change->after.insert(point.offset - change->offset, compose(" {0} ", cursorMark));
  const auto holdsCursor = [](const Directive& each) { return each.text.contains(cursorMark); };
  if (llvm::any_of(directivesOf(change->after, /*leadingOnly=*/false), holdsCursor)) return {};
  std::vector<LoggedError>& errors = compilation_.log().errors();
  const std::size_t errorsBefore = errors.size();
  std::optional<Fragment> fragment = lexFragment(file, *change, text, {});
  Trial trial{.isHarmless = fragment.has_value()};
  std::vector<Token> tokens = fragment ? std::move(fragment->tokens) : std::vector<Token>();
  const IdentifierInfo* mark = compilation_.preprocessor().getIdentifierInfo(cursorMark);
  const auto cursor = llvm::find_if(
      tokens, [&](const Token& each) { return each.is(tok::identifier) && each.getIdentifierInfo() == mark; });
  // A pragma that the parser obeys may be undone only behind the cursor.
  const auto isPragma = [](const Token& each) {
    return each.isAnnotation() && each.isNot(tok::annot_pragma_loop_hint);
  };
  if (cursor != tokens.end() && llvm::none_of(tokens, isPragma) && isOneBody(tokens, /*strict=*/false)) {
    cursor->setKind(tok::code_completion);
    cursor->setIdentifierInfo(nullptr);
    point.isInCode = true;
    FunctionDecl& function = *change->body->function;
    const HiddenDeclarations later(declarations_, bodies().whereParsed(file, *change->body), compilation_.sources());
    const KeptBody kept(function);
    const CompletionMode mode(compilation_.parser(), *point.consumer);
    parseLate(compilation_.parser(), function, tokens);
    trial.isAnswered = compilation_.preprocessor().isCodeCompletionReached();
    trial.isHarmless = mode.hasUnwound() && !function.isInvalidDecl() && !declaresOutsideNames(function);
  }
  for (; errors.size() > errorsBefore; errors.pop_back())
    trial.isHarmless &= errors.back().cause <= ErrorCause::Parsing;
  return trial;
}

void BodyEditor::instantiated(FunctionDecl& function) {
  outdated_.erase(&function);
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  if (pattern != nullptr && !pattern->isFromASTFile() && isInUserCode(*pattern)) {
    instantiations_[pattern->getCanonicalDecl()].insert(&function);
  }
}

void BodyEditor::outdateInstantiations(const FunctionDecl& pattern) {
  for (FunctionDecl* instantiation : instantiations_[pattern.getCanonicalDecl()]) {
    removeBody(*instantiation);
    collector_.bodyChanged(*instantiation);
    outdated_.insert(instantiation);
  }
  std::erase_if(compilation_.log().errors(), [&](const LoggedError& logged) {
    return logged.cause == ErrorCause::DeferredInstantiation && outdated_.contains(logged.function);
  });
}

void BodyEditor::instantiateAgain(const FunctionDecl& function) {
  outdated_.erase(&function);
  compilation_.sema().InstantiateFunctionDefinition(function.getPointOfInstantiation(),
                                                    const_cast<FunctionDecl*>(&function));
}

}  // namespace cudals
