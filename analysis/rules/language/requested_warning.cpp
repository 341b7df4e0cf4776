#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  const auto warn = [&](unsigned number, Site site, const char* message) {
    if (scene.settings().warnings.byNumber.contains(number)) findings.warning(number, site, message);
  };
  scene.eachConstruct([&](FunctionId id, const Function& function, const Construct& construct) {
    if (function.isPattern) return;
    if (construct.kind == ConstructKind::LaunchWithoutStream) {
      warn(warning::defaultStreamLaunch, {construct.spot, id},
           "this launch names no stream; pass one as its fourth argument");
    } else if (construct.kind == ConstructKind::LambdaCapturesThis) {
      warn(warning::lambdaCapturesThis, {construct.spot, id},
           "this lambda captures the host's 'this' pointer; capture '*this', or copy the members");
    }
  });
  for (const FunctionId id : scene.reach.kernels()) {
    const Function& kernel = scene.function(id);
    if (kernel.isDefined && !kernel.details.limits.launchBoundsSpot.isValid()) {
      warn(warning::missingLaunchBounds, {kernel.spot, id}, "this kernel has no __launch_bounds__");
    }
  }
}

const RegisteredRule rule({
    .id = "requested-warning",
    .summary = "The code does something that the build asks nvcc to warn of.",
    .explanation = "These are off unless the build has `-Wdefault-stream-launch`, `-Wmissing-launch-bounds` or "
                   "`-Wext-lambda-captures-this`, or names them after `-Werror`.",
    .flags = "-Wdefault-stream-launch",
    .wrong = R"cu(
__global__ void clear(int* p) { *p = 0; }
void run(int* p) { clear<<<1, 1>>>(p); }
)cu",
    .right = R"cu(
__global__ void clear(int* p) { *p = 0; }
void run(int* p, cudaStream_t stream) { clear<<<1, 1, 0, stream>>>(p); }
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
