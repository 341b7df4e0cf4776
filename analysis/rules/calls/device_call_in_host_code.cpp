#include "analysis/fixes/change_space.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

/// A call above the declaration that says `__device__` is a call of a host function.
bool precedesAnnotation(const Scene& scene, const Call& call) {
  const std::vector<Redeclaration>& declarations = scene.function(call.callee).details.redeclarations;
  const auto annotated = llvm::find_if(declarations, [](const Redeclaration& each) { return each.written.device; });
  return annotated != declarations.end() && scene.places.isBefore(call.spot, annotated->spot);
}

void check(const Scene& scene, Findings& findings) {
  scene.eachFunction([&](FunctionId id, const Function& caller) {
    if ((caller.space != Space::Host && caller.space != Space::HostDevice) || caller.isInstantiation ||
        caller.isInitializer || caller.isUnchecked) {
      return;
    }
    for (const Call& call : caller.calls) {
      if (!call.runsCallee() || call.when.borrowed || call.when.implied || scene.isCallableOnHost(call.callee) ||
          precedesAnnotation(scene, call))
        continue;
      const char* pattern = caller.space == Space::Host
                                ? "{0} runs only on the device, but is called in {1}, which runs on the host"
                                : "{0} runs only on the device, but is called in {1}, which is compiled for the host "
                                  "too; put the call under #ifdef __CUDA_ARCH__";
      findings.error({call.spot, id}, compose(pattern, scene.title(call.callee), scene.title(id)))
          .note(scene.function(call.callee).spot, compose("{0} is declared __device__ here", scene.title(call.callee)))
          .fix([id, callee = call.callee](const Scene& scene) {
            const bool mayMove = scene.function(id).reason == SpaceReason::Default;
            return compileForHost(scene, callee) + (mayMove ? compileForDevice(scene, id) : Fixes());
          });
    }
  });
}

const RegisteredRule rule({
    .id = "device-call-in-host-code",
    .summary = "Host code calls a function that runs only on the device.",
    .explanation =
        "This holds for a `__host__ __device__` function as well, even if only kernels use it, unless the call is "
        "under `#ifdef __CUDA_ARCH__`. nvcc does not check calls that depend on a template's parameters.",
    .wrong = R"cu(
__device__ int twice(int x) { return 2 * x; }
int four() { return twice(2); }
)cu",
    .right = R"cu(
__host__ __device__ int twice(int x) { return 2 * x; }
int four() { return twice(2); }
)cu",
    .passes = Passes::Host,
    .needsToolkit = false,
    .check = check,
});

}  // namespace
}  // namespace cudals
