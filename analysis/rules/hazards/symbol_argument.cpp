#include "analysis/rules/hazards/hazards.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  const auto isNoSymbol = [](const Origin& each) { return each.isHostMemory() || each.kind == Origin::Kind::Device; };
  for (const PointerTrail& trail : trailsTo(scene, Demand::Kind::Symbol, isNoSymbol)) {
    Draft& draft =
        reportAtStart(scene, findings, trail,
                      "the symbol must be a __device__ or __constant__ variable itself, but {0} stands for {1}");
    if (!trail.calls.empty()) continue;
    const Spot argument = trail.demand->argument;
    const std::vector<VariableUse>& uses = scene.function(trail.user).details.variableUses;
    const auto symbol = llvm::find_if(uses, [&](const VariableUse& use) {
      return scene.variable(use.variable).memory != Memory::Host && scene.places.isWithin(use.spot, argument);
    });
    if (symbol == uses.end()) continue;
    const std::string name = writtenText(scene, symbol->spot).str();
    draft.message = compose("the symbol must be '{0}' itself; give a place inside it as the offset, in bytes", name);
    if (writtenText(scene, argument) != "&" + name) continue;
    draft.message = compose("the symbol must be '{0}' itself, and not its address", name);
    draft.fix([argument, name](const Scene& scene) {
      return FixBuilder(scene).replace(argument, name).offer("Remove the '&'", FixSafety::NeedsReview);
    });
  }
}

const RegisteredRule rule({
    .id = "symbol-argument",
    .summary = "A function that takes a device symbol is given something else.",
    .explanation = "`cudaMemcpyToSymbol` and its kin take the variable by reference. With its address, its name as a "
                   "string, or a pointer from `cudaMalloc`, they compile and fail with `cudaErrorInvalidSymbol`.",
    .wrong = R"cu(
__constant__ float gain;
void setGain(float value) { cudaMemcpyToSymbol(&gain, &value, sizeof value); }
)cu",
    .right = R"cu(
__constant__ float gain;
void setGain(float value) { cudaMemcpyToSymbol(gain, &value, sizeof value); }
)cu",
    .passes = Passes::Host,
    .isHazard = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
