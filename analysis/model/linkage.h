// What a unit gives to the linker and asks of it, and what the linker would say.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/finding.h"

namespace cudals {

enum class SymbolKind : std::uint8_t { Function, Member, Kernel, Variable };

struct Symbol {
  /// As the linker spells it. Empty for a template.
  std::string key;
  /// With its scopes, and without template arguments.
  std::string name;
  /// A word that the text of any definition has to hold.
  std::string word;
  /// As in `void fill<float>(float *, float)`.
  std::string declaration;
  SymbolKind kind = SymbolKind::Function;
  bool isExternC = false;
  bool isInstantiation = false;

  bool operator==(const Symbol&) const = default;
};

enum class Binding : std::uint8_t {
  /// A second one is an error.
  Strong,
  /// Inline or instantiated, and used.
  Weak,
  /// Inline, and not used, so that nothing is emitted for it.
  Unused,
  Private,
  Template,
};

struct Definition {
  Symbol symbol;
  Binding binding = Binding::Strong;
  bool onHost = false;
  bool onDevice = false;
  Range place;
  /// For a template, where it can be instantiated.
  std::optional<Range> end;

  bool operator==(const Definition&) const = default;
};

/// A symbol that the workspace declares, and that the unit uses without defining it.
struct Need {
  Symbol symbol;
  bool onDevice = false;
  /// Only `-rdc=true` would let another unit serve it.
  bool isOutOfReach = false;
  std::string declaredIn;

  bool operator==(const Need&) const = default;
};

struct TypeLayout {
  std::string type;
  /// 0 where it is not known.
  std::uint64_t bytes = 0;
  /// By member.
  std::map<std::string, std::uint64_t> offsets;

  bool operator==(const TypeLayout&) const = default;
};

/// How one pass lays out a kernel's parameters, or for a pointer what it points to.
struct KernelLayout {
  /// A static kernel has no key.
  std::string declaration;
  std::string name;
  bool isInstantiation = false;
  bool onDevice = false;
  std::vector<TypeLayout> parameters;

  bool operator==(const KernelLayout&) const = default;
};

struct Linkage {
  std::vector<Definition> definitions;
  std::vector<Need> needs;
  /// Only where the passes read different code.
  std::vector<KernelLayout> layouts;
  /// Errors may have hidden some definitions.
  bool isPartial = false;

  bool operator==(const Linkage&) const = default;
};

/// What is wrong with one symbol of a unit. The unit's rules give it a place.
struct LinkFault {
  enum class Kind : std::uint8_t { Undefined, LacksExternC, OutOfReach, Duplicate, Layout };

  Kind kind = Kind::Undefined;
  /// For a layout, the kernel's declaration.
  std::string key;
  bool onDevice = false;
  Severity severity = Severity::Error;
  std::string message;
  /// In other units.
  std::vector<Note> notes;
  std::vector<Fix> fixes;

  bool operator==(const LinkFault&) const = default;
};

}  // namespace cudals
