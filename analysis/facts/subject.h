#pragma once

#include <optional>
#include <string>

#include "analysis/facts/program.h"
#include "analysis/model/finding.h"

namespace cudals {

/// What the cursor is on.
struct Subject {
  Range range;
  std::string name;
  std::string declaration;
  /// Where in `declaration` the specifiers belong: behind a template's parameters.
  std::size_t specifierOffset = 0;
  std::optional<FunctionId> function;
  std::optional<VariableId> variable;
  /// The function in whose body the cursor is.
  std::optional<FunctionId> within;
  /// False at a declaration, and in an operand of `sizeof` or `decltype`.
  bool isUse = false;
  bool isLocal = false;
  bool isMember = false;
  /// For a pointer, its name's place.
  Spot pointer;
  /// In OpenCL, the address space of the variable, or of what it points to.
  std::string addressSpace;
};

}  // namespace cudals
