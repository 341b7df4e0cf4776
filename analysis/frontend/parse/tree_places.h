#pragma once

#include "analysis/facts/places.h"
#include "analysis/frontend/parse/compilation.h"

namespace cudals {

/// Places the locations of one compilation.
class TreePlaces final : public Places {
 public:
  explicit TreePlaces(Compilation& compilation)
      : compilation_(compilation), sources_(compilation.sources()), map_(compilation.map()) {}

  [[nodiscard]] std::optional<Range> locate(Spot spot) const override;
  [[nodiscard]] std::optional<Range> writtenRange(Spot spot) const override;
  [[nodiscard]] bool isInUserCode(Spot spot) const override;
  [[nodiscard]] bool isInOpenFile(Spot spot) const override;
  [[nodiscard]] bool isBefore(Spot first, Spot second) const override;
  [[nodiscard]] Spot expansionOf(Spot spot) const override;
  [[nodiscard]] Spot includeOf(Spot spot) const override;
  [[nodiscard]] llvm::StringRef textOf(const std::string& file) const override;
  [[nodiscard]] std::optional<WarningAction> pragmaAction(Spot spot, unsigned warning) const override;

  /// The start of the token that holds an offset of the current text.
  [[nodiscard]] clang::SourceLocation tokenAt(const std::string& file, std::uint32_t offset) const;
  /// The text from one token to the end of another. Both must lie in a file, not in a macro.
  [[nodiscard]] std::optional<Range> rangeOf(clang::SourceLocation first, clang::SourceLocation last) const;
  /// The empty range before a token, unless that lies in the middle of a macro.
  [[nodiscard]] std::optional<Range> before(clang::SourceLocation token) const;

 private:
  [[nodiscard]] const clang::LangOptions& language() const { return compilation_.context().getLangOpts(); }

  Compilation& compilation_;
  clang::SourceManager& sources_;
  SourceMap& map_;
};

}  // namespace cudals
