#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  for (const LinkFault& fault : scene.linkFaults) {
    if (fault.kind != LinkFault::Kind::Layout) continue;
    for (const FunctionId id : scene.reach.kernels()) {
      const Symbol* symbol = scene.names.functionSymbol(id);
      if (symbol != nullptr && symbol->declaration == fault.key) findings.report(fault, {scene.function(id).spot, id});
    }
  }
}

const RegisteredRule rule({
    .id = "layout-mismatch",
    .summary = "The host and the device disagree on the layout of a kernel's parameter.",
    .explanation = "nvcc reads a unit once for each side, and copies a launch's arguments byte by byte. So the members "
                   "of a type that a kernel takes or points to must not depend on `__CUDA_ARCH__`.",
    .wrong = R"cu(
#include "step.h"
__global__ void advance(float* p, Step step) { *p += step.dt; }
//--- step.h
#ifdef __CUDA_ARCH__
struct Step { float dt; };
#else
struct Step { double dt; };
#endif
)cu",
    .right = R"cu(
#include "step.h"
__global__ void advance(float* p, Step step) { *p += step.dt; }
//--- step.h
struct Step { float dt; };
)cu",
    .isHazard = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
