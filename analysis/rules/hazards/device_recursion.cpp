#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  if (!scene.settings().relocatable && !scene.settings().deviceDebug) return;
  for (const FunctionId kernel : scene.reach.kernels()) {
    const std::vector<FunctionId> cycle =
        scene.function(kernel).inUserCode ? scene.recursionFrom(kernel) : std::vector<FunctionId>();
    if (cycle.empty()) continue;
    const auto names = llvm::map_range(cycle, [&](FunctionId id) { return scene.name(id); });
    // Never an error, as the optimiser may turn the recursion into a loop.
    findings
        .warning(std::nullopt, {scene.function(kernel).spot, kernel},
                 compose("the stack size of {0} cannot be determined, because of the recursion {1}",
                         scene.title(kernel), llvm::join(names, " -> ")))
        .note(scene.function(cycle.front()).spot, "the recursion starts here");
  }
}

const RegisteredRule rule({
    .id = "device-recursion",
    .summary = "A kernel reaches a recursion, so its stack size is unknown.",
    .explanation = "With `-rdc=true` or `-G` the tool chain warns that it cannot determine the kernel's stack size, "
                   "and a deep recursion overflows the default stack. Use a loop, or raise the limit with "
                   "`cudaDeviceSetLimit(cudaLimitStackSize, ...)`. In other builds nvcc is silent, and only the hover "
                   "shows the cycle.",
    .flags = "-rdc=true",
    .wrong = R"cu(
__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) * 3 + fib(n - 2); }
__global__ void run(int* p) { *p = fib(*p); }
int main() {}
)cu",
    .right = R"cu(
__device__ int sum(int n) { return n * (n + 1) / 2; }
__global__ void run(int* p) { *p = sum(*p); }
int main() {}
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
