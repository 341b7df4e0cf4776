#include <array>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

using enum ConstructKind;

constexpr auto complaints = std::to_array<Complaint>({
    {KernelTakesRvalueReference, "a kernel cannot take an rvalue reference; pass the value"},
    {KernelTakesInitializerList,
     "a kernel cannot take a std::initializer_list, whose elements stay on the host; pass an array in a struct"},
    {KernelTakesVaList, "a kernel cannot take a va_list; use a parameter pack"},
    {GridConstantIsMutable, "a __grid_constant__ parameter must be const"},
    {GridConstantIsReference, "a __grid_constant__ parameter cannot be a reference; pass it as a const value"},
    {GridConstantDiffers, "a parameter must be __grid_constant__ in all declarations of a kernel, or in none"},
    {GridConstantOutsideKernel, "only a kernel's parameter can be __grid_constant__"},
});

void check(const Scene& scene, Findings& findings) {
  scene.eachConstruct([&](FunctionId id, const Function&, const Construct& construct) {
    const auto message = complaintAbout(construct, complaints);
    if (!message) return;
    findings.error({construct.spot, id}, *message).fix([id, construct](const Scene& scene) {
      if (construct.kind != GridConstantIsMutable) return Fixes();
      // Next to the name, it applies to a pointer as well as to a value.
      return FixBuilder(scene)
          .doubtIfConfigurable(id)
          .insertBefore(construct.spot, "const ")
          .offer("Make the parameter const", FixSafety::KeepsMeaning);
    });
  });
  const bool hasLargeLimit = scene.settings().toolkit.atLeast(12, 1) && scene.target().number >= 70;
  const std::uint64_t limit = hasLargeLimit ? 32764 : 4096;
  for (const FunctionId id : scene.reach.kernels()) {
    const Function& kernel = scene.function(id);
    if (kernel.isDefined && kernel.details.limits.parameterBytes > limit) {
      findings.error(
          {kernel.spot, id},
          compose("the parameters of {0} take {1} bytes, but the limit is {2}; pass a pointer to device memory",
                  scene.title(id), kernel.details.limits.parameterBytes, limit));
    }
  }
}

const RegisteredRule rule({
    .id = "kernel-parameter",
    .summary = "A kernel cannot take this parameter, or its parameters are too large.",
    .explanation = "Arguments are copied to the device byte by byte, so rvalue references, `std::initializer_list` and "
                   "`va_list` are ruled out, and together they may take 32764 bytes (4096 before CUDA 12.1 or sm_70). "
                   "A `__grid_constant__` parameter is a `const` value of a kernel.",
    .wrong = R"cu(
struct View { float matrix[16]; };
__global__ void project(float* p, __grid_constant__ View view) { *p *= view.matrix[0]; }
)cu",
    .right = R"cu(
struct View { float matrix[16]; };
__global__ void project(float* p, const __grid_constant__ View view) { *p *= view.matrix[0]; }
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
