#include "analysis/link/unit_symbols.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void checkUse(const Scene& scene, Findings& findings, const OutsideUse& use) {
  const Site site{use.spot, use.user};
  const std::string message =
      use.onDevice
          ? compose("'{0}' is not defined in this unit, and device code can call into other units only with -rdc=true",
                    scene.name(use.used.id))
          : compose(
                "{0} is not defined in this unit, and a kernel template from another unit can be launched only with "
                "-rdc=true",
                scene.title(use.used.id));
  // Of a launch, nvcc only warns, and the linker fails.
  Draft& draft = use.onDevice || scene.isCalledFromMain(use.user)
                     ? findings.error(site, message)
                     : findings.warning(warning::undefinedKernelTemplate, site, message);
  draft.note(use.used.spot(scene), "it is only declared, here");
  if (const LinkFault* fault = faultOf(scene, use)) draft.notesInOtherUnits = fault->notes;
}

void checkCalls(const Scene& scene, Findings& findings, FunctionId id) {
  const Function& caller = scene.function(id);
  if (!isDeviceCode(caller) || caller.isPattern) return;
  for (const Call& call : caller.calls) {
    const Function& callee = scene.function(call.callee);
    if (call.kind == CallKind::Launch && caller.inUserCode && callee.space == Space::Kernel) {
      findings.error(
          {call.spot, id},
          compose("{0} is compiled for the device, where launching a kernel needs -rdc=true", scene.title(id)));
    } else if (!callee.isDefined && isDeviceCode(callee) && call.runsCallee() && !call.when.dead &&
               !scene.chips().empty() && scene.reach.isInKernel(id) &&
               scene.name(call.callee).starts_with("__cudaCDP")) {
      findings.error({call.spot, id}, "device code can call this part of the CUDA runtime only with -rdc=true");
    }
  }
}

void check(const Scene& scene, Findings& findings) {
  const BuildSettings& settings = scene.settings();
  if (settings.relocatable || !settings.described) return;
  for (const OutsideUse& use : outsideUses(scene)) {
    if (use.isOutOfReach) checkUse(scene, findings, use);
  }
  if (!scene.job.pass.isDevice()) return;
  for (const FunctionId id : scene.reach.live()) checkCalls(scene, findings, id);
  for (const VariableId id : scene.program.globals) {
    const Variable& variable = scene.variable(id);
    if (variable.memory == Memory::Shared || variable.storage != Storage::Namespace || variable.isPattern) continue;
    const std::string name = scene.names.variableName(id);
    if (!variable.isDefined) {
      findings.warning(warning::externTreatedAsStatic, {variable.spot},
                       compose("without -rdc=true, the extern '{0}' becomes a private copy in this unit", name));
    } else if (variable.isInline && variable.isExternallyVisible) {
      findings
          .error({variable.spot}, compose("the inline {0} variable '{1}' must be static, or the build needs -rdc=true",
                                          spelling(variable.memory), name))
          .fix([id](const Scene& scene) {
            return FixBuilder(scene)
                .prependTo(scene.syntax.variableDeclarations(id), "static ")
                .offer("Make it static, with a copy in each unit", FixSafety::NeedsReview);
          });
    }
  }
}

const RegisteredRule rule({
    .id = "needs-relocatable-code",
    .summary = "Device code does something that needs `-rdc=true`.",
    .explanation = "Without relocatable device code, each unit's device code is complete in itself. It cannot launch "
                   "kernels, use most of the runtime API, or call a function that is defined in another unit, and an "
                   "`extern` variable becomes a private copy. Define the function in a header, or build with "
                   "`-rdc=true` (in CMake, `CUDA_SEPARABLE_COMPILATION`).",
    .wrong = R"cu(
__device__ float scale(float x);
__global__ void apply(float* p) { *p = scale(*p); }
)cu",
    .right = R"cu(
__device__ float scale(float x) { return 2 * x; }
__global__ void apply(float* p) { *p = scale(*p); }
)cu",
    .passes = Passes::Both,
    .check = check,
});

}  // namespace
}  // namespace cudals
