#include "analysis/fixes/change_space.h"
#include "analysis/rules/hazards/hazards.h"

namespace cudals {
namespace {

/// nvcc does not look at what these call on the device, or keeps quiet about it.
bool escapesChecks(const Scene& scene, const Function& function) {
  if (function.space == Space::Host) return function.isConstexpr && scene.settings().relaxedConstexpr;
  return function.space != Space::Kernel && function.space != Space::Device &&
         (function.isUnchecked || !function.inUserCode);
}

void check(const Scene& scene, Findings& findings) {
  for (const FunctionId id : scene.reach.live()) {
    const Function& caller = scene.function(id);
    if (!scene.reach.isInKernel(id) || !escapesChecks(scene, caller)) continue;
    for (const Call& call : caller.calls) {
      // What a library does within itself is its own affair.
      if (!call.isRun() || scene.isCallableOnDevice(call.callee) ||
          (!caller.inUserCode && !scene.function(call.callee).inUserCode))
        continue;
      std::vector<Step> path = scene.reach.pathTo(id);
      path.insert(path.begin(), {id, &call});
      reportCrossing(
          scene, findings, path, [&](const Function& each) { return each.inUserCode && !escapesChecks(scene, each); },
          compose("this runs {0} on the device, but it is compiled only for the host; nvcc does not check the call, "
                  "and the kernel may do nothing",
                  scene.title(call.callee)),
          [callee = call.callee](const Scene& scene) { return compileForDevice(scene, callee); });
    }
  }
}

const RegisteredRule rule({
    .id = "unchecked-host-call",
    .summary = "A kernel reaches a host function where nvcc does not check.",
    .explanation = "nvcc does not check the calls in a template under `#pragma nv_exec_check_disable`, as Thrust's "
                   "are, nor those in a `constexpr` function with `--expt-relaxed-constexpr`. It compiles such a call "
                   "as unreachable, so the kernel may do nothing at all.",
    .wrong = R"cu(
struct Gamma { float operator()(float x) const { return x * x; } };
#pragma nv_exec_check_disable
template <class F> __host__ __device__ float call(F f, float x) { return f(x); }
__global__ void correct(float* p) { *p = call(Gamma(), *p); }
)cu",
    .right = R"cu(
struct Gamma { __device__ float operator()(float x) const { return x * x; } };
#pragma nv_exec_check_disable
template <class F> __host__ __device__ float call(F f, float x) { return f(x); }
__global__ void correct(float* p) { *p = call(Gamma(), *p); }
)cu",
    .isHazard = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
