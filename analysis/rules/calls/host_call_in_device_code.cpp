#include "analysis/rules/calls/host_calls.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) { checkHostCalls(scene, findings, /*fromHostDevice=*/false); }

const RegisteredRule rule({
    .id = "host-call-in-device-code",
    .summary = "Device code calls a function that runs only on the host.",
    .explanation =
        "A function without `__device__` is compiled only for the CPU, even if it is `constexpr`. Operators, "
        "conversions, constructors and destructors are calls too. Overloads are chosen by their argument types alone, "
        "so `atan2(1, 2)` selects a host-only template although the device has `atan2` for `float` and `double`. nvcc "
        "checks an inline function or a template only once something uses it; until then the finding is information.",
    .wrong = R"cu(
float halve(float x) { return x / 2; }
__global__ void shrink(float* p) { *p = halve(*p); }
)cu",
    .right = R"cu(
__device__ float halve(float x) { return x / 2; }
__global__ void shrink(float* p) { *p = halve(*p); }
)cu",
    .needsToolkit = false,
    .check = check,
});

}  // namespace
}  // namespace cudals
