// Follows pointers from the body in which their origin is known, through calls and launches, to where they are used.
#pragma once

#include <vector>

#include "analysis/facts/flow.h"
#include "analysis/facts/scene.h"

namespace cudals {

struct PointerTrail {
  Origin origin;
  /// Each call with the function that makes it, from where the origin is known.
  std::vector<std::pair<FunctionId, const Handover*>> calls;
  FunctionId user = 0;
  const Demand* demand = nullptr;
};

/// The trails to a demand of that kind from the origins that `isWrong` picks.
std::vector<PointerTrail> trailsTo(const Scene& scene, Demand::Kind kind,
                                   llvm::function_ref<bool(const Origin&)> isWrong);

/// The flow of a function, or an empty one where errors may hide a part of its body, or the pass shows its other side.
const Flow& soundFlowOf(const Scene& scene, FunctionId id, bool onDevice);

/// Whether the program may have made this host memory reachable, here or in a function of another unit.
bool mayBePinned(const Scene& scene, const Origin& memory);

/// Looks through the functions that return it.
Origin resolved(const Scene& scene, Origin origin);

/// As in "the host's stack". Empty where that is not known.
llvm::StringRef describeTarget(const Origin& pointer);

}  // namespace cudals
