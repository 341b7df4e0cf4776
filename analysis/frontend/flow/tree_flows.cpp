#include "analysis/frontend/flow/tree_flows.h"

#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

TreeFlows::TreeFlows(Collector& collector) : collector_(collector) {
  collector.watchBodies([this](const FunctionDecl& changed) { forget(changed); });
}

const Flow& TreeFlows::flowOf(FunctionId id, bool onDevice) {
  const FunctionDecl* function = collector_.functionOf(id);
  const auto [known, isNew] = flows_.try_emplace({function, onDevice});
  const FunctionDecl* definition = nullptr;
  if (isNew && function != nullptr && function->hasBody(definition))
    known->second = followFlow(*definition, onDevice, collector_);
  return known->second;
}

const std::vector<DivergentBranch>& TreeFlows::divergenceIn(FunctionId id) {
  const FunctionDecl* function = collector_.functionOf(id);
  const auto [known, isNew] = divergence_.try_emplace(function);
  const FunctionDecl* definition = nullptr;
  if (isNew && function != nullptr && function->hasBody(definition)) known->second = findDivergence(*definition);
  return known->second;
}

void TreeFlows::forget(const FunctionDecl& changed) {
  // The flow of a body that builds an object reads the constructor's body too.
  if (isa<CXXConstructorDecl>(changed) && isInUserCode(changed)) flows_.clear();
  for (const bool onDevice : {false, true}) flows_.erase({changed.getCanonicalDecl(), onDevice});
  divergence_.erase(changed.getCanonicalDecl());
}

}  // namespace cudals
