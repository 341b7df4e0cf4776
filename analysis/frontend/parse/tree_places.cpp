#include "analysis/frontend/parse/tree_places.h"

#include <clang/Lex/Lexer.h>

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/dialect/pragmas.h"

namespace cudals {

using namespace clang;

std::optional<Range> TreePlaces::locate(Spot spot) const {
  if (!spot.isValid()) return std::nullopt;
  const SourceLocation first = sources_.getFileLoc(firstOf(spot));
  if (auto whole = rangeOf(first, sources_.getFileLoc(lastOf(spot)))) return whole;
  return rangeOf(first, first);
}

std::optional<Range> TreePlaces::writtenRange(Spot spot) const {
  const CharSourceRange range =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(firstOf(spot), lastOf(spot)), sources_, language());
  const std::optional<Position> begin = range.isValid() ? map_.positionOf(range.getBegin()) : std::nullopt;
  if (!begin) return std::nullopt;
  const std::uint32_t length = range.getEnd().getRawEncoding() - range.getBegin().getRawEncoding();
  return Range{begin->file->path, begin->offset, begin->offset + length};
}

bool TreePlaces::isInUserCode(Spot spot) const {
  const SourceLocation location = sources_.getFileLoc(firstOf(spot));
  return spot.isValid() && !sources_.isInSystemHeader(location) && map_.positionOf(location);
}

bool TreePlaces::isInOpenFile(Spot spot) const {
  const SourceFile* file =
      spot.isValid() ? map_.fileOf(sources_.getFileID(sources_.getFileLoc(firstOf(spot)))) : nullptr;
  return file != nullptr && file->isOpen;
}

bool TreePlaces::isBefore(Spot first, Spot second) const {
  return first.isValid() && second.isValid() && sources_.isBeforeInTranslationUnit(firstOf(first), firstOf(second));
}

Spot TreePlaces::expansionOf(Spot spot) const { return spotOf(sources_.getExpansionLoc(firstOf(spot))); }

Spot TreePlaces::includeOf(Spot spot) const {
  const FileID start = sources_.getFileID(sources_.getFileLoc(firstOf(spot)));
  SourceLocation include = sources_.getIncludeLoc(start);
  // A body that was parsed again counts as included from its own file.
  if (include.isValid() && map_.fileOf(sources_.getFileID(include)) == map_.fileOf(start)) {
    include = sources_.getIncludeLoc(sources_.getFileID(include));
  }
  return spotOf(include);
}

StringRef TreePlaces::textOf(const std::string& file) const { return map_.textOf(map_.file(file)); }

std::optional<WarningAction> TreePlaces::pragmaAction(Spot spot, unsigned warning) const {
  return spot.isValid() ? pragmaActionAt(compilation_.preprocessor(), firstOf(spot), warning) : std::nullopt;
}

SourceLocation TreePlaces::tokenAt(const std::string& file, std::uint32_t offset) const {
  const SourceLocation cursor = map_.locationAt(map_.file(file), offset);
  return cursor.isValid() ? Lexer::GetBeginningOfToken(cursor, sources_, language()) : cursor;
}

std::optional<Range> TreePlaces::rangeOf(SourceLocation first, SourceLocation last) const {
  const std::optional<Position> begin = map_.positionOf(first);
  const std::optional<Position> end = map_.positionOf(last);
  if (!begin || !end || begin->file != end->file || end->offset < begin->offset) return std::nullopt;
  const StringRef text = map_.textOf(*end->file).substr(end->offset);
  const bool isHeaderName =
      text.starts_with("<") && lineAt(map_.textOf(*end->file), end->offset).ltrim(" \t#").starts_with("include");
  const std::size_t length = isHeaderName ? std::min(text.find_first_of(">\r\n"), text.size() - 1) + 1
                                          : Lexer::MeasureTokenLength(last, sources_, language());
  return Range{begin->file->path, begin->offset, static_cast<std::uint32_t>(end->offset + length)};
}

std::optional<Range> TreePlaces::before(SourceLocation token) const {
  if (token.isMacroID() && !Lexer::isAtStartOfMacroExpansion(token, sources_, language(), &token)) return std::nullopt;
  const std::optional<Position> position = map_.positionOf(token);
  return position ? std::optional(Range{position->file->path, position->offset, position->offset}) : std::nullopt;
}

}  // namespace cudals
