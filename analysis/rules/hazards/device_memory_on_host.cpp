#include "analysis/rules/hazards/hazards.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  for (const PointerTrail& trail :
       trailsTo(scene, Demand::Kind::Access, [](const Origin& each) { return each.kind == Origin::Kind::Device; }))
    reportAtStart(scene, findings, trail,
                  "{0} goes to {1}, which the host cannot reach; copy it with cudaMemcpy, or use cudaMallocManaged");
}

const RegisteredRule rule({
    .id = "device-memory-on-host",
    .summary = "The host reads, writes or frees memory from `cudaMalloc`.",
    .explanation = "The host may do arithmetic on such a pointer and pass it on, but following it crashes. That "
                   "includes `memset`, `memcpy`, `free` and `delete`.",
    .wrong = R"cu(
int first() {
  int* values;
  cudaMalloc(&values, 64);
  return values[0];
}
)cu",
    .right = R"cu(
int first() {
  int *values, value;
  cudaMalloc(&values, 64);
  cudaMemcpy(&value, values, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}
)cu",
    .passes = Passes::Host,
    .isHazard = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
