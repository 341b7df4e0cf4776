// What the condition of an #if says about the compilers that read its branch, whatever macros a build defines.
#pragma once

#include <array>
#include <cstdint>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace cudals {

enum class Reader : std::uint8_t {
  /// GCC or MSVC alone, compiling a C or C++ file.
  HostCompiler,
  HostPass,
  DevicePass,
};

/// In how many of the possible configurations something holds.
enum class Odds : std::uint8_t { Never, Maybe, Always };

/// The odds that each reader takes a branch.
struct Condition {
  std::array<Odds, 3> odds = {Odds::Always, Odds::Always, Odds::Always};

  [[nodiscard]] Odds of(Reader reader) const { return odds.at(static_cast<std::size_t>(reader)); }
  [[nodiscard]] bool alwaysHolds() const { return odds == Condition().odds; }
  /// Whether nvcc takes the branch in some configurations, and not in others.
  [[nodiscard]] bool varies() const {
    return of(Reader::HostPass) == Odds::Maybe || of(Reader::DevicePass) == Odds::Maybe;
  }
  [[nodiscard]] bool tellsSides() const { return of(Reader::HostPass) != of(Reader::DevicePass); }

  Condition operator!() const;
  Condition operator&&(const Condition& other) const;
  Condition operator||(const Condition& other) const { return !(!*this && !other); }
};

/// `tokens` follow the name of a directive such as `if`, `ifndef` or `elif`.
Condition conditionOf(llvm::StringRef directive, llvm::ArrayRef<llvm::StringRef> tokens);

}  // namespace cudals
