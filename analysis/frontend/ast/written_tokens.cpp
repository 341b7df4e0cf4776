#include "analysis/frontend/ast/written_tokens.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace cudals {

using namespace clang;

namespace {

WrittenToken beside(const WrittenToken& origin, const std::optional<Token>& raw, const SourceManager& sources) {
  if (!raw) return {};
  WrittenToken token{
      {}, raw->getLocation(), raw->getKind(), {sources.getCharacterData(raw->getLocation()), raw->getLength()}};
  if (origin.location.isInvalid()) return token;
  const auto distance =
      static_cast<SourceLocation::IntTy>(token.spelling.getRawEncoding() - origin.spelling.getRawEncoding());
  const auto [id, offset] = sources.getDecomposedLoc(origin.location);
  if (static_cast<unsigned>(offset + distance) < sources.getFileIDSize(id))
    token.location = origin.location.getLocWithOffset(distance);
  return token;
}

}  // namespace

WrittenToken tokenAt(SourceLocation location, const ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  Token raw;
  if (location.isInvalid() || Lexer::getRawToken(sources.getSpellingLoc(location), raw, sources, context.getLangOpts()))
    return {};
  return beside({location, raw.getLocation()}, raw, sources);
}

WrittenToken tokenAfter(const WrittenToken& token, const ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  if (token.is(tok::eof)) return {};
  return beside(token, Lexer::findNextToken(token.spelling, sources, context.getLangOpts()), sources);
}

WrittenToken tokenBefore(const WrittenToken& token, const ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  if (token.is(tok::eof)) return {};
  return beside(token,
                Lexer::findPreviousToken(token.spelling, sources, context.getLangOpts(), /*IncludeComments=*/false),
                sources);
}

}  // namespace cudals
