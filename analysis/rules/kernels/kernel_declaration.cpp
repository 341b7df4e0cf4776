#include <array>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

using enum ConstructKind;

constexpr auto complaints = std::to_array<Complaint>({
    {KernelReturnsValue, "a kernel must return void; hand the result back through a pointer"},
    {KernelDeducesReturn, "a kernel cannot deduce its return type; write void"},
    {KernelIsMember, "a kernel cannot be a member function; make it a free function that takes the object"},
    {KernelIsFriendDefinition, "a kernel cannot be defined in a friend declaration; define it outside the class"},
    {KernelIsOperator, "an operator cannot be a kernel; give it a name"},
    {KernelIsMain, "'main' runs on the host, and cannot be __device__ or __global__"},
    {KernelIsConstexpr, "a kernel cannot be constexpr"},
    {KernelIsVariadic, "a kernel cannot take '...'; use a parameter pack"},
    {KernelHasExceptionSpecification, "a kernel cannot have an exception specification"},
    {KernelHasOtherSpace, "__global__ cannot be combined with __host__ or __device__"},
    {KernelPackIsNotLast, "a kernel template can have one parameter pack, which must come last"},
});

Fixes fixesFor(const Scene& scene, FunctionId id, const Construct& construct) {
  FixBuilder fix(scene);
  // In another configuration, a macro may make a plain function of the kernel.
  fix.doubtIfConfigurable(id);
  switch (construct.kind) {
    case KernelDeducesReturn:
      return fix.replace(construct.related, "void").offer("Return void", FixSafety::KeepsMeaning);
    case KernelIsConstexpr:
      // The keyword makes the function inline, which a definition in a header may rely on.
      fix.doubtIf(scene.places.includeOf(construct.spot).isValid());
      return fix.removeWord(construct.related, "constexpr").offer("Remove 'constexpr'", FixSafety::KeepsMeaning);
    case KernelHasExceptionSpecification:
      return fix.remove(scene.places.writtenRange(construct.related))
          .offer("Remove the exception specification", FixSafety::KeepsMeaning);
    case KernelHasOtherSpace:
      return fix.setSpace(id, Space::Kernel).offer("Keep only __global__", FixSafety::NeedsReview);
    default:
      return {};
  }
}

void check(const Scene& scene, Findings& findings) {
  scene.eachConstruct([&](FunctionId id, const Function&, const Construct& construct) {
    if (const auto message = complaintAbout(construct, complaints)) {
      findings.error({construct.spot, id}, *message).fix([id, construct](const Scene& scene) {
        return fixesFor(scene, id, construct);
      });
    }
  });
}

const RegisteredRule rule({
    .id = "kernel-declaration",
    .summary = "A function cannot be a kernel in this form.",
    .explanation = "A kernel is a free function that returns `void`. It cannot be a member, an operator, `constexpr`, "
                   "`noexcept` or variadic, deduce its return type or have a second execution space, and a template's "
                   "parameter pack must come last.",
    .wrong = R"cu(
__global__ float first(const float* p) { return p[0]; }
)cu",
    .right = R"cu(
__global__ void first(float* out, const float* p) { *out = p[0]; }
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
