#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <clang/Lex/Preprocessor.h>

#include "analysis/frontend/errors/repair.h"

namespace cudals {

/// The repairs that earlier parses have asked for. It knows their tokens by the text around them, so it outlives a
/// parse, and a repair for a text that has since changed applies nowhere.
class RepairSet {
 public:
  /// Reads what `encoded` has written.
  static RepairSet decode(llvm::StringRef text);
  [[nodiscard]] std::string encoded() const;
  [[nodiscard]] bool empty() const { return repairs_.empty(); }

  /// Returns whether the repair is new, and can be made.
  bool add(const Repair& repair, const clang::SourceManager& sources);
  /// Takes back a repair that has caused an error, for good. Returns whether it was still in force.
  bool reject(unsigned number);

  /// Returns the places of the tokens that it has patched.
  std::vector<clang::SourceLocation> applyTo(std::vector<clang::Token>& tokens,
                                             clang::Preprocessor& preprocessor) const;

 private:
  struct StablePatch {
    std::uint64_t token = 0;
    /// Where the token is spelled in its file, which rules out most others at little cost.
    std::uint32_t offset = 0;
    std::string before;
    std::string after;
    bool dropsAnchor = false;

    bool operator==(const StablePatch&) const = default;
  };
  struct Entry {
    std::vector<StablePatch> patches;
    bool isRejected = false;
  };

  std::vector<Entry> repairs_;
};

}  // namespace cudals
