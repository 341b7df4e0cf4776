#include "analysis/rules/hazards/hazards.h"

namespace cudals {
namespace {

void report(const Scene& scene, Findings& findings, const PointerTrail& trail, const char* message) {
  if (mayBePinned(scene, trail.origin)) return;
  Draft& draft = reportAtStart(scene, findings, trail, message);
  if (!trail.calls.empty() || trail.demand->rightDirection.empty()) return;
  draft.fix([written = trail.demand->direction, right = trail.demand->rightDirection](const Scene& scene) {
    // The pointers may as well be swapped.
    return FixBuilder(scene).replace(written, right).offer(compose("Change to '{0}'", right), FixSafety::NeedsReview);
  });
}

void check(const Scene& scene, Findings& findings) {
  const auto isHosts = [](const Origin& each) { return each.isHostMemory() || each.kind == Origin::Kind::Symbol; };
  for (const PointerTrail& trail : trailsTo(scene, Demand::Kind::OnDevice, isHosts))
    report(scene, findings, trail, "this call takes {0} for device memory, but it points to {1}");
  for (const PointerTrail& trail : trailsTo(scene, Demand::Kind::OnHost, [](const Origin& each) {
         return each.kind == Origin::Kind::Device || each.kind == Origin::Kind::Symbol;
       }))
    report(scene, findings, trail, "this call takes {0} for host memory, but it points to {1}");
}

const RegisteredRule rule({
    .id = "copy-direction",
    .summary = "A copy's direction contradicts its pointers.",
    .explanation = "`cudaMemcpy` takes the destination first, and `cudaMemset` needs device memory. With a direction "
                   "that does not match, the result is undefined; often the call only returns an error. "
                   "A `__device__` variable is copied with `cudaMemcpyToSymbol` and `cudaMemcpyFromSymbol`.",
    .wrong = R"cu(
void upload() {
  int values[8] = {}, *copy;
  cudaMalloc(&copy, sizeof values);
  cudaMemcpy(values, copy, sizeof values, cudaMemcpyHostToDevice);
}
)cu",
    .right = R"cu(
void upload() {
  int values[8] = {}, *copy;
  cudaMalloc(&copy, sizeof values);
  cudaMemcpy(copy, values, sizeof values, cudaMemcpyHostToDevice);
}
)cu",
    .passes = Passes::Host,
    .isHazard = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
