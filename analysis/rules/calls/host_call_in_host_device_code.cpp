#include "analysis/rules/calls/host_calls.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) { checkHostCalls(scene, findings, /*fromHostDevice=*/true); }

const RegisteredRule rule({
    .id = "host-call-in-host-device-code",
    .summary = "A `__host__ __device__` function calls a function that runs only on the host.",
    .explanation =
        "nvcc only warns (#20011-D, #20013-D), and then compiles the call as unreachable, so a kernel that gets there "
        "may do nothing at all. Give the callee a device side, or put the call under `#ifndef __CUDA_ARCH__`.",
    .wrong = R"cu(
float gain() { return 2; }
__host__ __device__ float louder(float x) { return x * gain(); }
)cu",
    .right = R"cu(
__host__ __device__ float gain() { return 2; }
__host__ __device__ float louder(float x) { return x * gain(); }
)cu",
    .needsToolkit = false,
    .check = check,
});

}  // namespace
}  // namespace cudals
