#include "analysis/rules/hazards/hazards.h"

namespace cudals {
namespace {

class BarrierCheck {
 public:
  BarrierCheck(const Scene& scene, Findings& findings) : scene_(scene), findings_(findings) {}

  void check(FunctionId id) {
    const Function& function = scene_.function(id);
    if (function.isPattern || !isDeviceCode(function) ||
        llvm::none_of(function.calls, [&](const Call& call) { return waits(call); }))
      return;
    for (const DivergentBranch& branch : scene_.flows.divergenceIn(id)) {
      const std::vector<const Call*> barriers = barriersIn(id, branch.code);
      // Warps that have different jobs meet at barriers on both sides.
      if (barriers.empty() || (branch.threads % 32 == 0 && !barriersIn(id, branch.alternative).empty()) ||
          !isBlockLargeEnough(id, branch))
        continue;
      for (const Call* call : barriers) {
        const std::string barrier =
            scene_.function(call->callee).isBarrier ? "this barrier" : "the barrier in " + scene_.title(call->callee);
        findings_
            .warning(std::nullopt, {call->spot, id},
                     compose("only some threads of the block reach {0}, which is undefined; move it out of the branch",
                             barrier))
            .note(branch.condition, "this condition differs between threads");
      }
    }
  }

 private:
  bool waits(const Call& call) {
    return call.isRun() && (scene_.function(call.callee).isBarrier || hasBarrier(call.callee));
  }

  /// One under an `if` does not count, as the caller may rule it out.
  bool hasBarrier(FunctionId id) {
    const Function& function = scene_.function(id);
    if (!function.inUserCode || function.isPattern || !isDeviceCode(function)) return false;
    if (const auto [known, isNew] = hasBarrier_.try_emplace(id); !isNew) return known->second;
    const bool found =
        llvm::any_of(function.calls, [&](const Call& call) { return !call.when.conditional && waits(call); });
    return hasBarrier_[id] = found;
  }

  std::vector<const Call*> barriersIn(FunctionId id, Spot code) {
    std::vector<const Call*> barriers;
    for (const Call& call : scene_.function(id).calls) {
      if (waits(call) && scene_.places.isWithin(call.spot, code)) barriers.push_back(&call);
    }
    return barriers;
  }

  /// A test against the very size of the block is true for all threads.
  bool isBlockLargeEnough(FunctionId id, const DivergentBranch& branch) {
    llvm::DenseSet<FunctionId> kernels;
    for (const std::vector<FunctionId>& way : scene_.reach.waysTo(id)) kernels.insert(way.front());
    std::vector<std::optional<std::int64_t>> sizes;
    scene_.eachFunction([&](FunctionId launcher, const Function& function) {
      if (llvm::none_of(function.calls, [&](const Call& call) { return kernels.contains(call.callee); })) return;
      for (const LaunchSizes& launch : soundFlowOf(scene_, launcher, !runsOnHost(function.space)).launches) {
        if (launch.kernel && kernels.contains(*launch.kernel)) sizes.push_back(launch.block.at(branch.axis));
      }
    });
    if (llvm::any_of(sizes, [&](const auto& size) { return size > branch.threads; })) return true;
    const auto isBounded = [&](FunctionId kernel) {
      const std::vector<std::int64_t>& bounds = scene_.function(kernel).details.limits.launchBounds;
      return !bounds.empty() && bounds[0] <= branch.threads;
    };
    if ((branch.threads > 1 && branch.namesConstant) || llvm::any_of(kernels, isBounded)) return false;
    return sizes.empty() || (branch.threads <= 32 && llvm::is_contained(sizes, std::nullopt));
  }

  const Scene& scene_;
  Findings& findings_;
  llvm::DenseMap<FunctionId, bool> hasBarrier_;
};

void check(const Scene& scene, Findings& findings) {
  BarrierCheck barriers(scene, findings);
  for (const FunctionId id : scene.reach.liveInUserCode()) barriers.check(id);
}

const RegisteredRule rule({
    .id = "divergent-barrier",
    .summary = "Only some threads of a block reach `__syncthreads()`.",
    .explanation = "A barrier may stand under a condition only if that is the same for the whole block. cudals reports "
                   "conditions on `threadIdx` that are sure to differ. "
                   "It is silent about `if (i < n)`, which depends on the data, and about threads that have returned.",
    .wrong = R"cu(
__global__ void fold(float* p) {
  if (threadIdx.x < 16) {
    p[threadIdx.x] += p[threadIdx.x + 16];
    __syncthreads();
  }
}
)cu",
    .right = R"cu(
__global__ void fold(float* p) {
  if (threadIdx.x < 16) p[threadIdx.x] += p[threadIdx.x + 16];
  __syncthreads();
}
)cu",
    .isHazard = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
