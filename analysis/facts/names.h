#pragma once

#include <string>
#include <vector>

#include "analysis/facts/program.h"
#include "analysis/model/linkage.h"

namespace cudals {

/// Tells how messages and the linker know functions and variables.
class Names {
 public:
  virtual ~Names() = default;

  /// As in `atan2<int, int>` or `Phasor::power`.
  [[nodiscard]] virtual std::string functionName(FunctionId id) const = 0;
  [[nodiscard]] virtual std::string variableName(VariableId id) const = 0;
  /// Null for what the linker does not see by a name of its own, or does not insist on.
  [[nodiscard]] virtual const Symbol* functionSymbol(FunctionId id) = 0;
  [[nodiscard]] virtual const Symbol* variableSymbol(VariableId id) = 0;
  [[nodiscard]] virtual std::vector<TypeLayout> parameterLayouts(FunctionId id) const = 0;
};

}  // namespace cudals
