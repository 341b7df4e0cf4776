#include "analysis/project/command/targets.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  const Toolkit& toolkit = scene.settings().toolkit;
  const Architecture oldest = oldestArchitecture(toolkit);
  if (toolkit.found() && scene.target() < oldest) {
    findings.error({}, compose("the build compiles for {0}, but CUDA {1} supports only {2} and newer",
                               scene.target().name(), toolkit.major, oldest.name()));
  } else if (toolkit.found() && isWithdrawn(scene.target(), toolkit)) {
    findings.error(
        {}, compose("the build compiles for {0}, which CUDA {1} no longer has", scene.target().name(), toolkit.major));
  }
}

const RegisteredRule rule({
    .id = "unsupported-architecture",
    .summary = "The toolkit cannot compile for a target of the build.",
    .explanation = "CUDA 13 starts at sm_75, and CUDA 12 at sm_50. The finding stands on the first line, as the fault "
                   "is in the build.",
    .flags = "-arch=sm_30",
    .wrong = R"cu(
__global__ void clear(int* p) { *p = 0; }
)cu",
    .right = R"cu(
__global__ void clear(int* p) { *p = 0; }
)cu",
    .rightFlags = "-arch=sm_80",
    .check = check,
});

}  // namespace
}  // namespace cudals
