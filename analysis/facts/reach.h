#pragma once

#include <optional>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "analysis/facts/program.h"

namespace cudals {

/// A call as a step of a path.
struct Step {
  FunctionId caller = 0;
  const Call* call = nullptr;
};

/// Which functions the unit's code reaches, and how. It points into the program, so it holds until the facts change.
///
/// The facts keep functions that an earlier text instantiated. Only those that this walk reaches exist.
class Reach {
 public:
  /// `collect` is asked to bring a function's facts up to date just before they are read.
  Reach(const Program& program, llvm::function_ref<void(FunctionId)> collect);

  /// In an order that depends on the text alone.
  [[nodiscard]] llvm::ArrayRef<FunctionId> live() const { return live_; }
  [[nodiscard]] llvm::ArrayRef<FunctionId> liveInUserCode() const { return liveInUserCode_; }
  [[nodiscard]] llvm::ArrayRef<FunctionId> liveExamined() const { return liveExamined_; }
  [[nodiscard]] llvm::ArrayRef<FunctionId> kernels() const { return kernels_; }

  [[nodiscard]] bool isLive(FunctionId id) const { return id < states_.size() && states_[id].live; }
  /// Its index in `live`.
  [[nodiscard]] std::uint32_t orderOf(FunctionId id) const { return isLive(id) ? states_[id].order : 0; }
  /// nvcc generates code for it, which is when it checks its calls of host functions.
  [[nodiscard]] bool isEmitted(FunctionId id) const { return isLive(id) && states_[id].emitted; }
  /// Some function calls it or takes its address, even one that nothing uses.
  [[nodiscard]] bool isNamed(FunctionId id) const { return isLive(id) && states_[id].named; }
  /// A kernel runs it, through code that no constant condition rules out.
  [[nodiscard]] bool isInKernel(FunctionId id) const { return isLive(id) && states_[id].inKernel; }
  [[nodiscard]] bool isInstantiated(FunctionId id) const { return isLive(id) && states_[id].instantiated; }

  /// The function's space, with that of an implicit member settled by its callers.
  [[nodiscard]] Space spaceOf(FunctionId id) const;

  /// The calls that lead to the function, nearest first: from a kernel if one reaches it, and on to its launch.
  [[nodiscard]] std::vector<Step> pathTo(FunctionId id) const;

  /// For each kernel that runs one of `functions`, the shortest way there, from the kernel to the function.
  [[nodiscard]] std::vector<std::vector<FunctionId>> waysTo(llvm::ArrayRef<FunctionId> functions) const;
  /// The functions that run as part of `kernel`, itself first.
  [[nodiscard]] std::vector<FunctionId> closureOf(FunctionId kernel) const;
  /// The functions whose bodies the host's pass reads. Of templates, it instantiates only those that host code needs.
  [[nodiscard]] llvm::DenseSet<FunctionId> readForHost() const;

 private:
  struct State {
    bool live = false;
    bool named = false;
    bool emitted = false;
    bool inKernel = false;
    bool instantiated = false;
    bool calledOnHost = false;
    bool calledOnDevice = false;
    std::uint32_t order = 0;
    Step firstUse;
    Step fromKernel;
  };

  void findLive(llvm::function_ref<void(FunctionId)> collect);
  void findEmitted();
  void findKernelCode();
  void inferSpaces(FunctionId caller, Space space);

  const Program& program_;
  std::vector<State> states_;
  std::vector<FunctionId> live_;
  std::vector<FunctionId> liveInUserCode_;
  std::vector<FunctionId> liveExamined_;
  std::vector<FunctionId> kernels_;
};

}  // namespace cudals
