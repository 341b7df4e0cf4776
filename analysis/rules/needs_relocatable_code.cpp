#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void checkUndefined(const Scene& scene, Findings& findings, FunctionId caller, const Call& call) {
  const Function& callee = scene.function(call.callee);
  if (!call.runsCallee() || call.when.dead || call.when.constant || call.isVirtual || callee.isDefined ||
      !isDeviceCode(callee) || callee.space == Space::Kernel || callee.reason == SpaceReason::Builtin) {
    return;
  }
  const std::string name = scene.name(call.callee);
  // Reserved names are the compiler's own: it knows them without a definition.
  if (callee.inUserCode && !callee.lacksOwnDefinition && !name.starts_with("__")) {
    findings
        .error(
            {call.spot, caller},
            compose("'{0}' is not defined in this unit, and device code can call into other units only with -rdc=true",
                    name))
        .note(callee.spot, "it is only declared, here");
  } else if (name.starts_with("__cudaCDP")) {
    findings.error({call.spot, caller}, "device code can call this part of the CUDA runtime only with -rdc=true");
  }
}

void checkTemplateStub(const Scene& scene, Findings& findings, FunctionId caller, const Call& launch) {
  const Function& kernel = scene.function(launch.callee);
  const bool isStatic = scene.settings().staticTemplateStubs.value_or(scene.settings().toolkit.major >= 13);
  if (!isStatic || kernel.space != Space::Kernel || !kernel.isInstantiation || kernel.isDefined) return;
  const std::string message = compose(
      "{0} is not defined in this unit, and a kernel template from another unit can be launched only with -rdc=true",
      scene.title(launch.callee));
  // nvcc only warns, and the linker fails.
  Draft& draft = scene.isCalledFromMain(caller)
                     ? findings.error({launch.spot, caller}, message)
                     : findings.warning(warning::undefinedKernelTemplate, {launch.spot, caller}, message);
  draft.note(kernel.spot, "it is only declared, here");
}

void check(const Scene& scene, Findings& findings) {
  const BuildSettings& settings = scene.settings();
  if (settings.relocatable || !settings.described) return;
  scene.eachFunction([&](FunctionId id, const Function& caller) {
    for (const Call& call : caller.calls) {
      if (call.kind == CallKind::Launch && !caller.isPattern) checkTemplateStub(scene, findings, id, call);
      if (call.kind == CallKind::Launch && isDeviceCode(caller) && !caller.isPattern &&
          scene.function(call.callee).space == Space::Kernel) {
        findings.error(
            {call.spot, id},
            compose("{0} is compiled for the device, where launching a kernel needs -rdc=true", scene.title(id)));
      }
    }
  });
  for (const FunctionId id : scene.reach.live()) {
    if (settings.stopsAtPtx || !scene.reach.isInKernel(id)) continue;
    for (const Call& call : scene.function(id).calls) checkUndefined(scene, findings, id, call);
  }
  for (const VariableId id : scene.program.globals) {
    const Variable& variable = scene.variable(id);
    if (variable.memory == Memory::Shared || variable.storage != Storage::Namespace || variable.isPattern) continue;
    const std::string name = scene.inspector.variableName(id);
    if (!variable.isDefined) {
      findings.warning(warning::externTreatedAsStatic, {variable.spot},
                       compose("without -rdc=true, the extern '{0}' becomes a private copy in this unit", name));
    } else if (variable.isInline && variable.isExternallyVisible) {
      findings
          .error({variable.spot}, compose("the inline {0} variable '{1}' must be static, or the build needs -rdc=true",
                                          spelling(variable.memory), name))
          .fix([id](const Scene& scene) {
            return FixBuilder(scene)
                .prependTo(scene.inspector.variableDeclarations(id), "static ")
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
    .check = check,
});

}  // namespace
}  // namespace cudals
