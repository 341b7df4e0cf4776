#include "analysis/rules/hazards.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  const auto isNoSymbol = [](const Origin& each) { return each.isHostMemory() || each.kind == Origin::Kind::Device; };
  for (const PointerTrail& trail : trailsTo(scene, Demand::Kind::Symbol, isNoSymbol)) {
    Draft& draft =
        reportAtStart(scene, findings, trail,
                      "the symbol must be a __device__ or __constant__ variable itself, but {0} stands for {1}");
    if (!trail.calls.empty() || !writtenText(scene, trail.demand->argument).starts_with("&")) continue;
    const Spot argument = trail.demand->argument;
    const std::string name = writtenText(scene, argument).drop_front().ltrim().str();
    const auto isNamed = [&](const VariableUse& use) {
      return use.spot.lastToken == argument.lastToken && scene.variable(use.variable).memory != Memory::Host;
    };
    if (llvm::none_of(scene.function(trail.user).details.variableUses, isNamed)) continue;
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
