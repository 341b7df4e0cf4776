// The names in one file, and what they stand for.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "analysis/model/finding.h"

namespace cudals {

enum class NameKind : std::uint8_t {
  Function,
  Method,
  Constructor,
  Variable,
  Local,
  Parameter,
  Field,
  Type,
  Enumerator,
  Namespace,
  TypeParameter,
  Macro,
  Keyword,
  File,
};

/// Where a function runs or a variable lives.
enum class Side : std::uint8_t { None, Host, Device, Both, Kernel };

/// As in `__device__`.
llvm::StringRef spelling(Side side);

struct Named {
  /// The same in every unit that sees it. Empty for what only its own file can name.
  std::string key;
  std::string name;
  /// The class or namespace around it.
  std::string scope;
  NameKind kind = NameKind::Function;
  Side side = Side::None;
  /// Its definition, or else its first declaration. Without a file for what the compiler declares.
  Range place;
  bool isDefined = false;
};

enum class Role : std::uint8_t { Definition, Declaration, Reference, Call, Launch };

struct Occurrence {
  static constexpr std::uint32_t outside = ~0U;

  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// Indices into the outline's `named`: what it names, and the function or class that it stands in.
  std::uint32_t named = 0;
  std::uint32_t within = outside;
  /// Of the whole declaration, if it is one.
  std::uint32_t extentBegin = 0;
  std::uint32_t extentEnd = 0;
  Role role = Role::Reference;

  [[nodiscard]] bool declares() const { return role <= Role::Declaration; }
};

struct Hint {
  std::uint32_t offset = 0;
  std::string label;
  bool isArgument = false;
};

struct Outline {
  std::vector<Named> named;
  /// In the order of the text.
  std::vector<Occurrence> occurrences;
  std::vector<Hint> hints;
  /// It is from a device pass, and the host's pass reads other parts of the file.
  bool differsOnHost = false;

  /// Takes what another pass has seen at further places.
  void add(const Outline& other);
};

}  // namespace cudals
