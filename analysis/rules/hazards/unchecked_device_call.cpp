#include "analysis/fixes/change_space.h"
#include "analysis/rules/hazards/hazards.h"

namespace cudals {
namespace {

/// A call that does not depend on the template's parameters is an error, which another rule reports.
bool escapesChecks(const Scene& scene, const Function& caller, const Call& call) {
  if (caller.isUnchecked || !caller.inUserCode || call.when.implied) return true;
  return caller.isInstantiation &&
         (!caller.pattern || llvm::none_of(scene.function(*caller.pattern).calls,
                                           [&](const Call& each) { return each.spot == call.spot; }));
}

void check(const Scene& scene, Findings& findings) {
  std::vector<FunctionId> queue;
  std::vector<std::optional<Step>> reachedBy(scene.program.functions.size());
  scene.eachFunction([&](FunctionId id, const Function& function) {
    if (function.space == Space::Host && function.isAlwaysEmitted && !function.isUnchecked)
      reachedBy[queue.emplace_back(id)].emplace();
  });
  for (std::size_t next = 0; next != queue.size();) {
    const FunctionId id = queue[next++];
    const Function& caller = scene.function(id);
    for (const Call& call : caller.calls) {
      const Function& callee = scene.function(call.callee);
      if (!call.isRun() || callee.space == Space::Kernel || reachedBy[call.callee]) continue;
      if (scene.isCallableOnHost(call.callee)) {
        reachedBy[queue.emplace_back(call.callee)] = {id, &call};
      } else if ((caller.inUserCode || callee.inUserCode) && escapesChecks(scene, caller, call)) {
        std::vector<Step> path;
        for (Step step{id, &call}; step.call != nullptr; step = reachedBy[step.caller].value_or(Step()))
          path.push_back(step);
        reportCrossing(
            scene, findings, path, [](const Function& each) { return each.inUserCode && each.space == Space::Host; },
            compose("this runs {0} on the host, but it is compiled only for the device; nvcc does not check the call, "
                    "which ends the process",
                    scene.title(call.callee)),
            [callee = call.callee](const Scene& scene) { return compileForHost(scene, callee); });
      }
    }
  }
}

const RegisteredRule rule({
    .id = "unchecked-device-call",
    .summary = "Host code reaches a device function where nvcc does not check.",
    .explanation = "nvcc does not check a call that depends on a template's parameters, nor a constructor that runs "
                   "for an argument, a result, a member, a base or an element. On the host, the device "
                   "function's stand-in ends the process with status 1.",
    .wrong = R"cu(
__device__ float squash(float x) { return x / (1 + x); }
template <class T> T reference(T x) { return squash(x); }
float expected(float x) { return reference(x); }
)cu",
    .right = R"cu(
__host__ __device__ float squash(float x) { return x / (1 + x); }
template <class T> T reference(T x) { return squash(x); }
float expected(float x) { return reference(x); }
)cu",
    .passes = Passes::Host,
    .isHazard = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
