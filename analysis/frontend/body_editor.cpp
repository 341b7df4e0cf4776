#include "analysis/frontend/body_editor.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Parse/RAIIObjectsForParser.h>

#include "analysis/frontend/annotations.h"
#include "analysis/frontend/pragmas.h"
#include "analysis/frontend/raw_text.h"
#include "analysis/text.h"

namespace cudals {

using namespace clang;

namespace {

/// Clang can remove one declaration from a scope, but only from its lookup tables too, which a function has none of.
struct MemberAccess : DeclContext {
  static void clear(DeclContext& scope) {
    scope.*(&MemberAccess::FirstDecl) = nullptr;
    scope.*(&MemberAccess::LastDecl) = nullptr;
  }
};

struct ChainAccess : Decl {
  static void unlink(Decl& declaration) { (declaration.*(&ChainAccess::NextInContextAndBits)).setPointer(nullptr); }
};

void removeBody(FunctionDecl& function) {
  for (ParmVarDecl* parameter : function.parameters()) {
    ChainAccess::unlink(*parameter);
    parameter->setReferenced(false);
  }
  MemberAccess::clear(function);
  function.setBody(nullptr);
  function.setWillHaveBody(false);
  if (auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) constructor->setNumCtorInitializers(0);
}

/// A local declaration of a function or an `extern` variable bears on later ones. Shared memory is spared: it is
/// common, and all that it can cause there is an error.
bool declaresOutsideNames(const DeclContext& scope) {
  return llvm::any_of(scope.noload_decls(), [](const Decl* local) {
    if (local->isLocalExternDecl()) return findAnnotation(*local, "shared") == nullptr;
    return isa<CXXRecordDecl, CXXMethodDecl>(local) && declaresOutsideNames(*cast<DeclContext>(local));
  });
}

/// The directives of a body that act beyond it, with the conditions that they may be under.
/// Nothing if there is one whose effect is not tracked.
std::optional<std::vector<StringRef>> lastingDirectives(const std::string& body) {
  std::vector<StringRef> all;
  bool lasts = false;
  if (body.find('#') == std::string::npos) return all;
  for (const Directive& directive : directivesOf(body, /*leadingOnly=*/false)) {
    if (directive.name == "pragma") {
      const StringRef pragma = directive.text.split("pragma").second.ltrim();
      const auto isLocal = [&](StringRef name) { return pragma.starts_with(name); };
      if (llvm::any_of(std::array{"unroll", "nounroll", "omp", "acc", "ivdep", "region", "endregion"}, isLocal))
        continue;
      return std::nullopt;
    }
    if (directive.name.starts_with("include") || directive.name == "line") return std::nullopt;
    lasts |= directive.name == "define" || directive.name == "undef";
    all.push_back(directive.text);
  }
  return lasts ? all : std::vector<StringRef>();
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

/// The bodies of members are parsed when their outermost class is complete.
SourceLocation whereParsed(const FunctionDecl& function, SourceLocation body) {
  for (const DeclContext* scope = function.getLexicalParent(); scope->isRecord(); scope = scope->getLexicalParent()) {
    body = cast<TagDecl>(scope)->getBraceRange().getEnd();
  }
  return body;
}

}  // namespace

void BodyEditor::survey() {
  const Program& program = collector_.program();
  for (const FunctionId id : program.declared) {
    const FunctionDecl* definition = nullptr;
    const FunctionDecl* function = collector_.functionOf(id);
    if (function != nullptr && !function->isTemplateInstantiation() && function->hasBody(definition)) {
      addBody(*const_cast<FunctionDecl*>(definition));
    }
  }
  const SourceManager& sources = compilation_.sources();
  SourceLocation first = sources.getLocForEndOfFile(sources.getMainFileID());
  for (auto& [file, bodies] : bodies_) {
    llvm::sort(bodies, [](const Body& a, const Body& b) { return a.begin < b.begin; });
    const SourceLocation start = sources.getComposedLoc(file->id, bodies.front().begin);
    if (sources.isBeforeInTranslationUnit(start, first)) first = start;
  }
  macros_.emplace(compilation_.preprocessor(), first);
  declarations_ = declarationsFrom(compilation_.context(), first);
}

void BodyEditor::addBody(FunctionDecl& function) {
  const auto* block = dyn_cast_or_null<CompoundStmt>(function.getBody());
  if (block == nullptr || function.isInvalidDecl() || function.isDefaulted() || function.isFromASTFile() ||
      !hasDeferredBody(function) || !block->getLBracLoc().isFileID() || !block->getRBracLoc().isFileID()) {
    return;
  }
  for (const DeclContext* scope = function.getLexicalParent(); scope->isRecord(); scope = scope->getLexicalParent()) {
    if (cast<TagDecl>(scope)->isInvalidDecl() || cast<TagDecl>(scope)->getBraceRange().isInvalid()) return;
  }
  const SourceManager& sources = compilation_.sources();
  auto [id, begin] = sources.getDecomposedLoc(block->getLBracLoc());
  const auto [lastId, last] = sources.getDecomposedLoc(block->getRBracLoc());
  const SourceFile* file = compilation_.map().fileOf(id);
  if (file == nullptr || id != lastId || !file->isOpen || file->readings != 1) return;
  const StringRef text = sources.getBufferData(id);
  if (last <= begin || text.substr(begin, 1) != "{" || text.substr(last, 1) != "}") return;
  if (isa<CXXConstructorDecl>(function)) {
    const auto [typeId, signatureEnd] =
        sources.getDecomposedExpansionLoc(function.getTypeSourceInfo()->getTypeLoc().getEndLoc());
    if (typeId != id || signatureEnd >= begin) return;
    const StringRef between =
        text.slice(signatureEnd, begin).drop_while([](char c) { return llvm::isAlpha(c) || c == ')'; }).ltrim();
    if (!between.empty() && !between.starts_with(":")) return;
    begin -= between.size();
  }
  bodies_[file].push_back({&function, begin, last + 1});
}

bool BodyEditor::edit(SourceFile& file, const std::shared_ptr<const std::string>& text) {
  if (!macros_) survey();
  const auto known = bodies_.find(&file);
  if (known == bodies_.end()) return false;
  const std::vector<Body>& bodies = known->second;
  const std::shared_ptr<const std::string> keptAlive = file.text;
  const StringRef before = compilation_.map().textOf(file);
  const StringRef after = *text;

  struct Change {
    const Body* body;
    StringRef before;
    StringRef after;
  };
  SmallVector<Change> changes;
  // Any division of the new text will do that keeps all between the bodies, since each new body is checked to be one.
  for (std::size_t from = 0, to = 0; before.substr(from) != after.substr(to);) {
    const std::size_t difference = from + commonHead(before.substr(from), after.substr(to));
    const auto body =
        llvm::partition_point(bodies, [&](const Body& b) { return file.currentOffset(b.end) <= difference; });
    if (body == bodies.end() || file.currentOffset(body->begin) >= difference) return false;
    const std::size_t begin = file.currentOffset(body->begin);
    const std::size_t brace = file.currentOffset(body->end) - 1;
    const std::size_t newBegin = to + (begin - from);
    std::size_t newBrace = StringRef::npos;
    if (after.substr(newBegin + 1).ends_with(before.substr(brace))) {
      newBrace = after.size() - (before.size() - brace);
    } else if (body + 1 != bodies.end()) {
      newBrace = after.find(before.slice(brace, file.currentOffset(body[1].begin) + 1), newBegin);
    }
    if (newBrace == StringRef::npos) return false;
    changes.push_back({&*body, before.slice(begin, brace + 1), after.slice(newBegin, newBrace + 1)});
    from = brace + 1;
    to = newBrace + 1;
  }
  file.text = text;
  return llvm::all_of(changes, [&](const Change& change) {
    const unsigned line = after.take_front(change.after.data() - after.data()).count('\n') + 1;
    return replaceBody(file, *change.body, change.before.str(), change.after.str(), line);
  });
}

bool BodyEditor::replaceBody(SourceFile& file, const Body& body, const std::string& before, const std::string& after,
                             unsigned line) {
  const auto directives = lastingDirectives(before);
  if (!directives || directives != lastingDirectives(after)) return false;
  std::vector<LoggedError>& errors = compilation_.log().errors();
  const std::size_t errorsBefore = errors.size();
  if (!dropErrorsOf(file, body)) return false;
  // Recovering from an error, the parser may have taken the wrong brace for the body's end.
  if (errors.size() != errorsBefore && !hasBalancedBraces(before.starts_with(":") ? "{" + before + "}" : before))
    return false;

  const std::optional<std::vector<Token>> tokens = lexFragment(file, body, after, line);
  FunctionDecl& function = *body.function;
  const SourceLocation place = whereParsed(function, compilation_.sources().getComposedLoc(file.id, body.end - 1));
  if (!tokens || !isOneBody(*tokens, function.getLexicalParent()->isRecord() || after.starts_with(":")) ||
      !parseBody(function, *tokens, place)) {
    return false;
  }
  collector_.bodyChanged(function);
  outdateInstantiations(function);
  return true;
}

bool BodyEditor::dropErrorsOf(const SourceFile& file, const Body& body) {
  const SourceManager& sources = compilation_.sources();
  const auto isInBody = [&](Spot spot) {
    const std::optional<Position> position = compilation_.map().positionOf(sources.getExpansionLoc(firstOf(spot)));
    return position && position->file == &file && file.currentOffset(body.begin) <= position->offset &&
           position->offset < file.currentOffset(body.end);
  };
  bool isSafe = true;
  std::erase_if(compilation_.log().errors(), [&](const LoggedError& logged) {
    // Which of two declarations is the wrong one depends on the order in which they are parsed.
    isSafe &= logged.error.kind != CompilerErrorKind::ConflictingExtern;
    if (logged.cause == ErrorCause::DeferredInstantiation) return false;
    if (logged.cause == ErrorCause::Parsing && isInBody(logged.error.spot)) return true;
    isSafe &= logged.cause != ErrorCause::RememberedWork && !isInBody(logged.error.spot) &&
              logged.function != body.function &&
              llvm::none_of(logged.error.notes, [&](const SpotNote& note) { return isInBody(note.spot); });
    return false;
  });
  const MacroDirective* pragma =
      compilation_.preprocessor().getLocalMacroDirectiveHistory(&diagnosticPragmaLog(compilation_.preprocessor()));
  for (; pragma != nullptr && !sources.isLoadedSourceLocation(pragma->getLocation()); pragma = pragma->getPrevious()) {
    isSafe &= !isInBody(spotOf(pragma->getLocation()));
  }
  return isSafe;
}

std::optional<std::vector<Token>> BodyEditor::lexFragment(SourceFile& file, const Body& body, const std::string& text,
                                                          unsigned line) {
  SourceManager& sources = compilation_.sources();
  Preprocessor& preprocessor = compilation_.preprocessor();
  const SourceLocation origin = sources.getComposedLoc(file.id, body.begin);
  const FileID fragment = sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, file.path),
                                               sources.getFileCharacteristic(origin), 0, 0, origin);
  if (fragment.isInvalid()) return std::nullopt;
  // A line note names the line after its own.
  if (line > 1)
    sources.AddLineNote(sources.getLocForStartOfFile(fragment), line + 1, -1, false, false,
                        sources.getFileCharacteristic(origin));
  compilation_.map().replace(file, {body.begin, body.end, static_cast<std::uint32_t>(text.size()), fragment});
  if (macros_) macros_->rewindTo(origin);

  const auto lastPragma = [&] {
    return preprocessor.getLocalMacroDirectiveHistory(&diagnosticPragmaLog(preprocessor));
  };
  const MacroDirective* pragmaBefore = lastPragma();
  const std::size_t errorsBefore = compilation_.log().errors().size();
  preprocessor.EnterSourceFile(fragment, nullptr, origin);
  std::vector<Token> tokens = compilation_.lex();
  const bool endsAtBrace =
      !tokens.empty() && tokens.back().getLocation() == sources.getComposedLoc(fragment, text.size() - 1);
  if (!endsAtBrace || lastPragma() != pragmaBefore || compilation_.log().errors().size() != errorsBefore)
    return std::nullopt;
  return tokens;
}

bool BodyEditor::parseBody(FunctionDecl& function, ArrayRef<Token> tokens, SourceLocation place) {
  Sema& sema = compilation_.sema();
  const SourceManager& sources = compilation_.sources();
  const HiddenDeclarations later(declarations_, place, sources);
  const auto isAltered = [&](const Token& token) {
    return token.is(tok::identifier) && later.alters(token.getIdentifierInfo());
  };
  if (llvm::any_of(tokens, isAltered) || declaresOutsideNames(function) || sema.LateTemplateParser == nullptr)
    return false;

  const std::size_t errorsBefore = compilation_.log().errors().size();
  removeBody(function);
  function.setLateTemplateParsed(true);
  LateParsedTemplate late{CachedTokens(tokens), &function, sema.getCurFPFeatures()};
  if (FunctionTemplateDecl* pattern = function.getDescribedFunctionTemplate()) late.D = pattern;
  {
    const ParenBraceBracketBalancer balancer(compilation_.parser());
    sema.LateTemplateParser(sema.OpaqueParser, late);
  }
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
           isOutOfReach({error.spot}) ||
           (later.hidesClassDefinitions() && StringRef(error.message).contains("incomplete"));
  });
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
