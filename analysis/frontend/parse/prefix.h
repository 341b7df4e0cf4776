// The run of directives that a unit starts with, and the cache of their precompiled forms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "analysis/model/report.h"
#include "analysis/project/settings.h"

namespace cudals {

struct Prefix {
  /// The name under which Clang reads it, beside the unit. No such file is written.
  static constexpr llvm::StringLiteral fileName = ".cudals-prefix";

  /// The directives alone, so that units with other comments share it. Empty for just the toolkit.
  std::string text;
  /// Where the rest of the unit starts.
  std::uint32_t end = 0;
  /// For each directive, its offset in `text` and in the unit.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> starts;
  /// The place of an `if` that is still open at `end`, such as an include guard.
  std::optional<std::uint32_t> openConditional;

  [[nodiscard]] std::uint32_t offsetInUnit(std::uint32_t offset) const;
};

/// Every prefix of a unit that could be precompiled, from the empty one to the longest.
std::vector<Prefix> prefixesOf(const std::string& unitText);

struct PrefixInput {
  std::string path;
  /// The user's files are stored with the digest of their text, and found with their present stamp. It is empty for
  /// a path that was not read, but decides which headers are found: one of `AbsentFiles::paths`.
  std::string stamp;
  bool isUsers = false;
};

struct CachedPrefix {
  /// Empty when the prefix has faults, which only a plain parse reports.
  std::string precompiledFile;
  std::vector<PrefixInput> inputs;
};

class PrefixCache {
 public:
  explicit PrefixCache(const Job& job) : job_(job) {}

  /// Nothing if the entry is missing or out of date.
  [[nodiscard]] std::optional<CachedPrefix> find(llvm::StringRef prefix) const;
  /// `precompiled` is empty for a prefix with faults. A cache that cannot be written stays as it is.
  void store(llvm::StringRef prefix, llvm::StringRef precompiled, const std::vector<PrefixInput>& inputs) const;

 private:
  [[nodiscard]] std::string entryPath(llvm::StringRef prefix) const;

  const Job& job_;
};

}  // namespace cudals
