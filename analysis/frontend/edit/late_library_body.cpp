#include "analysis/frontend/edit/late_library_body.h"

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/statements.h"
#include "analysis/frontend/internals/late_body.h"

namespace cudals {

using namespace clang;

namespace {

/// The first declaration of what an expression names, unless that is a member, a local or a built-in.
const Decl* namedAtNamespaceScope(const Stmt& statement) {
  const auto* name = dyn_cast<DeclRefExpr>(&statement);
  const Decl* named = name != nullptr ? name->getFoundDecl() : nullptr;
  if (named == nullptr || !named->getDeclContext()->getRedeclContext()->isFileContext()) return nullptr;
  named = named->getCanonicalDecl();
  return named->isImplicit() && !isa<UsingShadowDecl>(named) ? nullptr : named;
}

}  // namespace

void parseLibraryBody(const FunctionDecl& definition, Compilation& compilation) {
  auto& function = const_cast<FunctionDecl&>(definition);
  const ArrayRef<Token> tokens = bodyPutAside(function, compilation.preprocessor());
  std::vector<LoggedError>& errors = compilation.log().errors();
  const std::size_t errorsBefore = errors.size();
  function.setHasSkippedBody(false);
  parseLate(compilation.parser(), function, tokens);
  function.setInvalidDecl(false);

  // The body has seen all of the unit, and not just what precedes it or the end of its class.
  const SourceLocation end = whereBodyIsParsed(function, tokens.back().getLocation());
  const auto isLater = [&](SourceLocation place) {
    return place.isValid() && compilation.sources().isBeforeInTranslationUnit(end, place);
  };
  bool involvesLaterCode = false;
  eachStatement(function.getBody(), [&](const Stmt& each) {
    const Decl* named = namedAtNamespaceScope(each);
    involvesLaterCode |= named != nullptr && isLater(named->getLocation());
  });
  for (LoggedError& logged : llvm::drop_begin(errors, errorsBefore)) {
    if (logged.cause != ErrorCause::Parsing) continue;
    // Like an instantiation, the body counts while something uses it.
    logged.cause = ErrorCause::DeferredInstantiation;
    logged.function = &function;
    involvesLaterCode |=
        llvm::any_of(logged.error.notes, [&](const SpotNote& note) { return isLater(firstOf(note.spot)); });
  }
  if (!involvesLaterCode) return;
  const SourceLocation brace = tokens.front().getLocation();
  errors.push_back({.error = {.spot = spotOf(brace), .message = "later declarations are in its way"},
                    .cause = ErrorCause::DeferredInstantiation,
                    .function = &function,
                    .trail = {brace},
                    .excuse = Recovery::Mend,
                    .repair = keptInPlace(brace)});
}

}  // namespace cudals
