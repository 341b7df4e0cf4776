#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "analysis/facts/flow.h"
#include "analysis/facts/names.h"
#include "analysis/facts/places.h"
#include "analysis/facts/program.h"
#include "analysis/facts/reach.h"
#include "analysis/facts/syntax.h"
#include "analysis/model/report.h"
#include "analysis/project/settings.h"

namespace cudals {

/// All that rules, fixes and hovers may look at.
struct Scene {
  const Job& job;
  const Program& program;
  const Reach& reach;
  const Places& places;
  Names& names;
  Flows& flows;
  const Syntax& syntax;
  /// While false, a function that seems unused may yet be used by a template.
  bool isComplete = true;
  /// What the other units of the program have shown to be wrong.
  llvm::ArrayRef<LinkFault> linkFaults;
  /// Makes `eachFunction` and its like also visit the examined functions of libraries.
  bool coversLibraries = false;

  [[nodiscard]] const BuildSettings& settings() const { return job.settings; }
  /// In the host pass, the oldest target of the build.
  [[nodiscard]] Architecture target() const { return job.pass.device.value_or(settings().architectures.front()); }
  /// What ptxas makes code for from this pass. With none, its errors do not arise.
  [[nodiscard]] std::vector<Architecture> chips() const;
  [[nodiscard]] const Function& function(FunctionId id) const { return program.functions[id]; }
  [[nodiscard]] const Variable& variable(VariableId id) const { return program.variables[id]; }
  [[nodiscard]] std::string name(FunctionId id) const { return names.functionName(id); }
  /// As in "kernel 'scale'" or "this lambda".
  [[nodiscard]] std::string title(FunctionId id) const;

  /// Whether the file is the user's to change.
  [[nodiscard]] bool isInWorkspace(const std::string& file) const;
  [[nodiscard]] bool isInWorkspace(Spot spot) const;

  /// Each visits the user's functions that exist in the current text.
  void eachFunction(llvm::function_ref<void(FunctionId, const Function&)> visit) const;
  void eachConstruct(llvm::function_ref<void(FunctionId, const Function&, const Construct&)> visit) const;
  void eachVariableUse(llvm::function_ref<void(FunctionId, const Function&, const VariableUse&)> visit) const;
  /// The variables that name a memory space or are static locals, with the function that declares them, if any.
  void eachVariable(llvm::function_ref<void(VariableId, const Variable&, std::optional<FunctionId>)> visit) const;

  /// Whether nvcc lets device code call the function.
  [[nodiscard]] bool isCallableOnDevice(FunctionId id) const {
    return runsOnDevice(function(id).space) || (function(id).isConstexpr && settings().relaxedConstexpr);
  }
  [[nodiscard]] bool isCallableOnHost(FunctionId id) const {
    return function(id).space != Space::Device || (function(id).isConstexpr && settings().relaxedConstexpr);
  }
  /// Whether the use, if it were in device code, would need a variable that only the host has.
  [[nodiscard]] bool needsHostVariable(const VariableUse& use) const;

  /// Only then is the linker sure to look for what the function needs.
  [[nodiscard]] bool isCalledFromMain(FunctionId callee) const;

  /// The variables in static shared memory that a kernel's code reads. The others are optimised away.
  [[nodiscard]] std::vector<VariableId> sharedVariablesOf(FunctionId kernel) const;
  [[nodiscard]] std::uint64_t bytesOf(llvm::ArrayRef<VariableId> variables) const;
  /// A cycle of calls in device code that `start` leads into: its functions, with the first again at the end.
  [[nodiscard]] std::vector<FunctionId> recursionFrom(FunctionId start) const;
};

/// A function whose own declaration puts it on the device.
inline bool isDeviceCode(const Function& function) {
  return runsOnDevice(function.space) && function.space != Space::Inferred;
}

/// As in `__host__ __device__`.
llvm::StringRef spelling(Space space);
llvm::StringRef spelling(Memory memory);

}  // namespace cudals
