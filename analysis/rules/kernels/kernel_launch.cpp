#include "analysis/rules/rule.h"

namespace cudals {
namespace {

bool isOnlyLaunched(const Scene& scene, FunctionId function) {
  return llvm::all_of(scene.reach.live(), [&](FunctionId caller) {
    return llvm::none_of(scene.function(caller).calls,
                         [&](const Call& call) { return call.callee == function && call.runsCallee(); });
  });
}

Fixes makeKernel(const Scene& scene, FunctionId id) {
  const Function& function = scene.function(id);
  const bool suitsDevice = llvm::all_of(
      function.calls, [&](const Call& call) { return !call.runsCallee() || scene.isCallableOnDevice(call.callee); });
  if (!function.isDefined || !function.couldBeKernel || !suitsDevice || !isOnlyLaunched(scene, id)) return {};
  return FixBuilder(scene)
      .setSpace(id, Space::Kernel)
      .offer(compose("Make '{0}' __global__", scene.name(id)), FixSafety::NeedsReview);
}

void check(const Scene& scene, Findings& findings) {
  scene.eachFunction([&](FunctionId id, const Function& caller) {
    for (const Call& call : caller.calls) {
      const Function& callee = scene.function(call.callee);
      if (call.runsCallee() && callee.space == Space::Kernel) {
        findings
            .error({call.spot, id}, compose("{0} must be launched: write <<<blocks, threads>>> before its arguments",
                                            scene.title(call.callee)))
            .note(callee.spot, "it is declared __global__ here");
      } else if (call.kind == CallKind::Launch && callee.space != Space::Kernel) {
        findings
            .error({call.spot, id},
                   compose("{0} is not a kernel: only a __global__ function can be launched", scene.title(call.callee)))
            .note(callee.spot, "it is declared here without __global__")
            .fix([kernel = call.callee](const Scene& scene) { return makeKernel(scene, kernel); });
      }
    }
  });
}

const RegisteredRule rule({
    .id = "kernel-launch",
    .summary = "A kernel is called without `<<<...>>>`, or another function is launched.",
    .explanation = "Only a `__global__` function takes a launch configuration, and it always needs one.",
    .wrong = R"cu(
__global__ void clear(int* p) { *p = 0; }
void run(int* p) { clear(p); }
)cu",
    .right = R"cu(
__global__ void clear(int* p) { *p = 0; }
void run(int* p) { clear<<<1, 1>>>(p); }
)cu",
    .passes = Passes::Both,
    .needsToolkit = false,
    .check = check,
});

}  // namespace
}  // namespace cudals
