#include <array>

#include "analysis/fixes/change_space.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  scene.eachVariableUse([&](FunctionId id, const Function& user, const VariableUse& use) {
    const Variable& variable = scene.variable(use.variable);
    if (variable.memory == Memory::Host || variable.memory == Memory::Managed ||
        (user.space != Space::Host && user.space != Space::HostDevice) || user.isPattern || user.isInitializer ||
        use.when.constant || use.when.borrowed) {
      return;
    }
    const std::string name = scene.names.variableName(use.variable);
    if (variable.memory == Memory::Builtin) {
      if (scene.isCallableOnDevice(id)) return;
      const std::string message =
          compose("'{0}' exists only in device code, but {1} runs on the host", name, scene.title(id));
      Draft& draft = scene.isCalledFromMain(id) ? findings.error({use.spot, id}, message)
                                                : findings.warning(std::nullopt, {use.spot, id}, message);
      draft.fix([id](const Scene& scene) { return compileForDevice(scene, id); });
      return;
    }
    const bool assignsConstant =
        variable.memory == Memory::Constant && variable.isScalar && use.access == Access::Write;
    if (user.isInstantiation || variable.isConst || assignsConstant ||
        llvm::is_contained(user.details.variables, use.variable) ||
        (use.access == Access::Address && variable.memory != Memory::Shared)) {
      return;
    }
    constexpr std::array warnings = {warning::deviceVariableRead, warning::deviceVariableWritten,
                                     warning::sharedAddressOnHost};
    const char* remedy = use.access == Access::Read ? "; use cudaMemcpyFromSymbol" : "; use cudaMemcpyToSymbol";
    findings
        .warning(warnings.at(static_cast<std::size_t>(use.access)), {use.spot, id},
                 compose("the {0} variable '{1}' lives on the device, so host code does not reach it{2}",
                         spelling(variable.memory), name, variable.memory == Memory::Shared ? "" : remedy))
        .note(variable.spot, "it is declared here");
  });
}

const RegisteredRule rule({
    .id = "device-variable-in-host-code",
    .summary = "Host code reads or writes a variable that lives on the device.",
    .explanation = "The host touches only a shadow of a `__device__`, `__constant__` or `__shared__` variable. Use "
                   "`cudaMemcpyToSymbol` and `cudaMemcpyFromSymbol`, or make it `__managed__`. `threadIdx` and its kin "
                   "have no shadow, so using them fails when the program is linked.",
    .wrong = R"cu(
__device__ int hits;
int count() { return hits; }
)cu",
    .right = R"cu(
__managed__ int hits;
int count() { return hits; }
)cu",
    .passes = Passes::Host,
    .check = check,
});

}  // namespace
}  // namespace cudals
