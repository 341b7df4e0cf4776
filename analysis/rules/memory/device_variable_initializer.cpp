#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  scene.eachVariable([&](VariableId id, const Variable& variable, std::optional<FunctionId> owner) {
    const bool isOnDevice = owner ? isDeviceCode(scene.function(*owner)) : variable.memory != Memory::Host;
    if (!isOnDevice || variable.isPattern || variable.isThreadLocal) return;
    const bool isDynamic = variable.initialization == Initialization::Dynamic;
    const Site site{variable.spot, owner};
    const auto name = [&] { return scene.names.variableName(id); };
    if (variable.memory == Memory::Shared && variable.hasWrittenInitializer) {
      findings.error(
          site, compose("the __shared__ variable '{0}' cannot have an initialiser; let one thread assign it", name()));
    } else if (variable.memory == Memory::Shared && owner && isDynamic) {
      findings.warning(warning::sharedConstructor, site,
                       compose("the constructor and destructor of the __shared__ variable '{0}' never run", name()));
    } else if (isDynamic) {
      findings.error(site, compose("'{0}' lives on the device, where no code runs to initialise or destroy it; give it "
                                   "a constant initialiser",
                                   name()));
    }
  });
}

const RegisteredRule rule({
    .id = "device-variable-initializer",
    .summary = "A variable on the device needs code to initialise it.",
    .explanation = "No code runs to set up a `__device__`, `__constant__` or `__managed__` variable, or a static local "
                   "of a device function, so its initialiser must be a constant and its destructor empty. A "
                   "`__shared__` variable is never initialised: let one thread assign it, then call `__syncthreads()`.",
    .wrong = R"cu(
__constant__ float3 gravity = make_float3(0, -9.81f, 0);
)cu",
    .right = R"cu(
__constant__ float3 gravity = {0, -9.81f, 0};
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
