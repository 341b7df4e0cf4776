#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  scene.eachVariableUse([&](FunctionId id, const Function& user, const VariableUse& use) {
    const Variable& variable = scene.variable(use.variable);
    if (variable.memory != Memory::Constant || use.access != Access::Write || user.isPattern) return;
    const std::string message = compose("'{0}' is in constant memory, which only cudaMemcpyToSymbol can change",
                                        scene.names.variableName(use.variable));
    if (variable.isScalar) {
      findings.error({use.spot, id}, message).note(variable.spot, "it is declared here");
    } else if (scene.job.pass.isDevice() && scene.reach.isInKernel(id)) {
      findings.warning(std::nullopt, {use.spot, id}, message).note(variable.spot, "it is declared here");
    }
  });
}

const RegisteredRule rule({
    .id = "write-to-constant-memory",
    .summary = "Code stores to a `__constant__` variable.",
    .explanation = "Constant memory is set from the host, with `cudaMemcpyToSymbol`. Assigning a scalar is an error on "
                   "both sides; a kernel's store to an element or member only draws a warning.",
    .wrong = R"cu(
__constant__ float threshold;
void configure(float level) { threshold = level; }
)cu",
    .right = R"cu(
__constant__ float threshold;
void configure(float level) { cudaMemcpyToSymbol(threshold, &level, sizeof level); }
)cu",
    .passes = Passes::Both,
    .check = check,
});

}  // namespace
}  // namespace cudals
