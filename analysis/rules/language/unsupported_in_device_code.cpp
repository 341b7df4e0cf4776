#include <array>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

using enum ConstructKind;

constexpr auto complaints = std::to_array<Complaint>({
    {Throw, "device code cannot throw; report the failure through a flag, or stop with assert or __trap()"},
    {Try, "device code has no exceptions, so it cannot have a try block"},
    {DynamicCast, "device code has no dynamic_cast; use a virtual function, or static_cast"},
    {Typeid, "device code has no typeid; use a virtual function or a tag"},
    {LabelAddress, "device code cannot take the address of a label"},
    {VariableLengthArray,
     "the size of '{0}' must be a constant in device code; for shared memory sized at the launch, use extern "
     "__shared__"},
    {AddressOfIndex, "'{0}' is built in and has no address; copy it to a local first"},
    {HostVector, "'{0}' has a vector type of the host compiler, which the device lacks; use float4 or its like"},
    {HostBuiltin, "'{0}' is a built-in of the host compiler, which the device lacks"},
});

void check(const Scene& scene, Findings& findings) {
  scene.eachConstruct([&](FunctionId id, const Function& function, const Construct& construct) {
    if (!isDeviceCode(function) || function.isPattern) return;
    if (construct.kind == HostBuiltin && (function.space == Space::HostDevice || !scene.reach.isEmitted(id))) return;
    if (const auto message = complaintAbout(construct, complaints)) {
      findings.error({construct.spot, id}, *message);
    } else if (construct.kind == LongDouble) {
      findings.warning(warning::longDouble, {construct.spot, id}, "device code treats 'long double' as 'double'")
          .fix([construct](const Scene& scene) {
            return FixBuilder(scene)
                .removeWord(construct.related, "long")
                .offer("Use 'double'", FixSafety::NeedsReview);
          });
    }
  });
  scene.eachVariable([&](VariableId, const Variable& variable, std::optional<FunctionId> owner) {
    if (owner && variable.isThreadLocal && !variable.isPattern && isDeviceCode(scene.function(*owner))) {
      findings.error({variable.spot, owner},
                     "device code has no thread_local; an ordinary local is private to its thread already");
    }
  });
}

const RegisteredRule rule({
    .id = "unsupported-in-device-code",
    .summary = "Device code uses a part of C++ that the device lacks.",
    .explanation = "There are no exceptions, no run-time type information, no `thread_local` and no variable-length "
                   "arrays. This holds for a `__host__ __device__` function even if only the host calls it: put such "
                   "code under `#ifndef __CUDA_ARCH__`. `long double` is treated as `double`.",
    .wrong = R"cu(
__global__ void check(int i) { if (i < 0) throw i; }
)cu",
    .right = R"cu(
__global__ void check(int i) { if (i < 0) __trap(); }
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
