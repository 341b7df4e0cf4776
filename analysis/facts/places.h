#pragma once

#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>

#include "analysis/facts/program.h"
#include "analysis/model/finding.h"
#include "analysis/project/settings.h"

namespace cudals {

/// Tells where spots lie in the current text.
class Places {
 public:
  virtual ~Places() = default;

  /// Where a spot shows in the text: for code from a macro, that is the macro's use.
  [[nodiscard]] virtual std::optional<Range> locate(Spot spot) const = 0;
  /// The very text of a spot. Nothing if an edit to it would not be an edit to just that code.
  [[nodiscard]] virtual std::optional<Range> writtenRange(Spot spot) const = 0;
  [[nodiscard]] virtual bool isInUserCode(Spot spot) const = 0;
  /// In the unit's own file or an open header.
  [[nodiscard]] virtual bool isInOpenFile(Spot spot) const = 0;
  [[nodiscard]] virtual bool isBefore(Spot first, Spot second) const = 0;
  /// The start of the outermost macro that the spot comes from or is an argument of, or else the spot itself.
  [[nodiscard]] virtual Spot expansionOf(Spot spot) const = 0;
  /// The #include that brings in the spot's file.
  [[nodiscard]] virtual Spot includeOf(Spot spot) const = 0;
  [[nodiscard]] virtual llvm::StringRef textOf(const std::string& file) const = 0;
  /// The action that `#pragma nv_diag_*` sets for a warning there.
  [[nodiscard]] virtual std::optional<WarningAction> pragmaAction(Spot spot, unsigned warning) const = 0;

  [[nodiscard]] bool isWithin(Spot spot, Spot outer) const {
    return outer.isValid() && !isBefore(spot, outer) && !isBefore({outer.lastToken, outer.lastToken}, spot);
  }
  [[nodiscard]] llvm::StringRef textIn(const Range& range) const {
    return textOf(range.file).slice(range.begin, range.end);
  }
};

}  // namespace cudals
