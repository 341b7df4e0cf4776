#include "analysis/rules/hazards/hazards.h"

namespace cudals {
namespace {

using Limits = std::array<std::int64_t, 3>;

constexpr std::int64_t mostThreads = 1024;
constexpr std::int64_t usualSharedBytes = std::int64_t{48} * 1024;

/// Also wherever the kernel's address goes, or where another unit defines it.
bool mayRaiseSharedLimit(const Scene& scene, FunctionId kernel) {
  return !scene.function(kernel).isDefined || llvm::any_of(scene.reach.live(), [&](FunctionId id) {
    return scene.function(id).setsAttributes || llvm::any_of(scene.function(id).calls, [&](const Call& call) {
             return call.callee == kernel && call.kind == CallKind::Address;
           });
  });
}

std::optional<std::string> faultInSides(const LaunchSizes::Sizes& sizes, const Limits& limits, const char* what) {
  for (const auto& [axis, size, limit] : llvm::zip(llvm::StringRef("xyz"), sizes, limits)) {
    if (size && (*size < 1 || *size > limit))
      return compose("the {0} is {1} in {2}, but must be from 1 to {3}", what, *size, axis, limit);
  }
  return std::nullopt;
}

std::optional<std::string> faultIn(const Scene& scene, const LaunchSizes& launch) {
  if (auto fault = faultInSides(launch.grid, {std::numeric_limits<std::int32_t>::max(), 65535, 65535}, "grid"))
    return fault;
  if (auto fault = faultInSides(launch.block, {mostThreads, mostThreads, 64}, "block")) return fault;
  std::int64_t threads = 1;
  for (const std::optional<std::int64_t>& size : launch.block) threads *= size.value_or(1);
  if (threads > mostThreads) return compose("the block has {0} threads, but the limit is {1}", threads, mostThreads);
  if (!launch.kernel) return std::nullopt;
  if (launch.sharedBytes > usualSharedBytes && !mayRaiseSharedLimit(scene, *launch.kernel))
    return compose("it asks for {0} bytes of shared memory, but more than {1} need cudaFuncSetAttribute first",
                   launch.sharedBytes.value_or(0), usualSharedBytes);
  const std::vector<std::int64_t>& bounds = scene.function(*launch.kernel).details.limits.launchBounds;
  // ptxas ignores bounds of 0.
  if (bounds.empty() || bounds[0] <= 0 || threads <= bounds[0]) return std::nullopt;
  return compose("the block has {0} threads, but the __launch_bounds__ of {1} allow {2}", threads,
                 scene.title(*launch.kernel), bounds[0]);
}

void check(const Scene& scene, Findings& findings) {
  scene.eachFunction([&](FunctionId id, const Function& function) {
    if (llvm::none_of(function.calls, [](const Call& call) { return call.kind == CallKind::Launch; })) return;
    for (const LaunchSizes& launch : soundFlowOf(scene, id, !runsOnHost(function.space)).launches) {
      const std::optional<std::string> fault = launch.isGuarded ? std::nullopt : faultIn(scene, launch);
      // A template may be instantiated for many sizes, among which its callers choose.
      const auto isSibling = [&](FunctionId each) {
        return each != id && scene.function(each).pattern == function.pattern;
      };
      if (fault && (!function.pattern || llvm::none_of(scene.reach.liveInUserCode(), isSibling)))
        findings.warning(std::nullopt, {launch.spot, id}, "this launch fails: " + *fault);
    }
  });
}

const RegisteredRule rule({
    .id = "launch-size",
    .summary = "A launch asks for a grid or block that the hardware or the kernel does not allow.",
    .explanation = "A block has at most 1024 threads, 64 of them in z, and no more than the kernel's "
                   "`__launch_bounds__`. A grid has at most 65535 blocks in y and z. No side may be 0, and over 48 KB "
                   "of dynamic shared memory need `cudaFuncSetAttribute`. "
                   "Otherwise the kernel does not run, which only `cudaGetLastError` tells.",
    .wrong = R"cu(
__global__ void clear(float* p) { p[threadIdx.y * 64 + threadIdx.x] = 0; }
void run(float* p) { clear<<<1, dim3(64, 32)>>>(p); }
)cu",
    .right = R"cu(
__global__ void clear(float* p) { p[threadIdx.y * 64 + threadIdx.x] = 0; }
void run(float* p) { clear<<<1, dim3(64, 16)>>>(p); }
)cu",
    .passes = Passes::Host,
    .isHazard = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
