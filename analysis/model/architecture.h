#pragma once

#include <compare>
#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>

namespace cudals {

/// A virtual GPU architecture, as in `compute_90a`.
struct Architecture {
  unsigned number = 0;
  /// 'a' for the features of this very chip, 'f' for those of its family, or 0.
  char variant = 0;

  /// Reads `sm_90a`, `compute_90a` or `lto_90a`.
  static std::optional<Architecture> parse(llvm::StringRef name);
  [[nodiscard]] std::string name() const;
  auto operator<=>(const Architecture&) const = default;
};

}  // namespace cudals
