#include <array>

#include "analysis/fixes/change_space.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

using enum ConstructKind;

constexpr auto complaints = std::to_array<Complaint>({
    {KernelArgumentIsHostLambda,
     "a host lambda cannot be passed to a kernel; mark it __device__ (nvcc needs --extended-lambda for that)"},
    {KernelArgumentIsLocal,
     "'{0}' is local to a host function, so it cannot be a kernel's template argument; define it outside the function"},
    {KernelArgumentIsPrivate,
     "'{0}' is private or protected, so it cannot be a kernel's template argument; make it public"},
    {KernelArgumentIsUnnamed, "an unnamed type cannot be a kernel's template argument; give it a name"},
});

void check(const Scene& scene, Findings& findings) {
  for (const FunctionId id : scene.reach.kernels()) {
    for (const Construct& construct : scene.function(id).details.constructs) {
      const auto message = complaintAbout(construct, complaints);
      if (!message) continue;
      findings.error({construct.spot, id}, *message)
          .note(construct.related, "it is defined here")
          .fix([lambda = construct.lambda](const Scene& scene) {
            return lambda ? compileForDevice(scene, *lambda) : Fixes();
          });
    }
  }
}

const RegisteredRule rule({
    .id = "kernel-template-argument",
    .summary = "A kernel template is instantiated with a type that cannot be named outside its scope.",
    .explanation = "nvcc names the kernel again at namespace scope. So its template arguments cannot involve a type "
                   "that is private, unnamed or local to a host function, nor a host lambda: mark that `__device__`.",
    .flags = "--extended-lambda",
    .wrong = R"cu(
template <class F> __global__ void each(F f) { f(threadIdx.x); }
void clear(int* p) { each<<<1, 8>>>([=](int i) { p[i] = 0; }); }
)cu",
    .right = R"cu(
template <class F> __global__ void each(F f) { f(threadIdx.x); }
void clear(int* p) { each<<<1, 8>>>([=] __device__(int i) { p[i] = 0; }); }
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
