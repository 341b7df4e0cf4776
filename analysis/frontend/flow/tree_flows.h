#pragma once

#include <map>

#include "analysis/facts/flow.h"
#include "analysis/frontend/collect/collector.h"

namespace cudals {

/// Keeps the flows of the bodies that rules have asked for.
class TreeFlows final : public Flows {
 public:
  explicit TreeFlows(Collector& collector);

  const Flow& flowOf(FunctionId id, bool onDevice) override;
  const std::vector<DivergentBranch>& divergenceIn(FunctionId id) override;

 private:
  void forget(const clang::FunctionDecl& changed);

  Collector& collector_;
  /// Both are keyed by a function's canonical declaration.
  std::map<std::pair<const clang::Decl*, bool>, Flow> flows_;
  std::map<const clang::Decl*, std::vector<DivergentBranch>> divergence_;
};

Flow followFlow(const clang::FunctionDecl& definition, bool onDevice, Collector& collector);
std::vector<DivergentBranch> findDivergence(const clang::FunctionDecl& definition);

}  // namespace cudals
