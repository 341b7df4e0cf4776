#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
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

/// The places at which source code tells architectures apart.
class ArchitectureTests {
 public:
  void scan(llvm::StringRef source);
  /// Whether the code may differ between the host and the device.
  [[nodiscard]] bool tellsSides() const { return tellsSides_; }
  static bool mayTellSides(llvm::StringRef source);
  /// The oldest of each group of `architectures` (ascending) that see the same code.
  [[nodiscard]] std::vector<Architecture> representatives(llvm::ArrayRef<Architecture> architectures) const;

 private:
  [[nodiscard]] bool separates(Architecture older, Architecture newer) const;

  std::vector<unsigned> thresholds_;  // a value of __CUDA_ARCH__ at which some test changes its answer
  bool separatesAll_ = false;
  bool tellsSides_ = false;
};

}  // namespace cudals
