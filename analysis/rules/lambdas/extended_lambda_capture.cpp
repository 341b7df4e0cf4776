#include <array>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

using enum ConstructKind;

constexpr auto complaints = std::to_array<Complaint>({
    {LambdaCapturesByReference,
     "a __device__ lambda cannot capture by reference, as the variables stay on the host; capture by value"},
    {LambdaCapturesPack, "a __device__ lambda cannot capture the parameter pack '{0}'; put it in a tuple"},
    {LambdaCapturesInIfConstexpr,
     "a __device__ lambda cannot first use '{0}' inside if constexpr; name it in the capture list, or use it before"},
    {LambdaCapturesHiddenType,
     "a __device__ lambda cannot capture a variable whose type involves {0}, which is local or private"},
    {LambdaHasInitCapture,
     "a __host__ __device__ lambda cannot have the init-capture '{0}'; declare the variable before the lambda"},
    {LambdaCapturesInitializerList, "a __device__ lambda cannot capture '{0}', a std::initializer_list; use an array"},
});

Fixes fixesFor(const Scene& scene, FunctionId id, const Construct& construct) {
  if (construct.kind == LambdaCapturesInIfConstexpr) {
    return FixBuilder(scene)
        .doubtIfConfigurable(id)
        .insertAfter(construct.related, " (void)" + construct.name + ";")
        .offer(compose("Use '{0}' at the start of the lambda", construct.name), FixSafety::KeepsMeaning);
  }
  std::optional<Range> ampersand = scene.places.writtenRange(construct.spot);
  if (construct.kind != LambdaCapturesByReference || !ampersand) return {};
  const llvm::StringRef text = scene.places.textOf(ampersand->file);
  if (!construct.name.empty()) {
    ampersand->end = ampersand->begin;
    ampersand->begin = text.rfind('&', ampersand->begin);
  } else if (!text.substr(ampersand->end).ltrim().starts_with("]")) {
    return {};
  }
  return FixBuilder(scene)
      .replace(ampersand, construct.name.empty() ? "=" : "")
      .offer("Capture by value", FixSafety::NeedsReview);
}

void check(const Scene& scene, Findings& findings) {
  if (!scene.settings().extendedLambda) return;
  scene.eachConstruct([&](FunctionId id, const Function& function, const Construct& construct) {
    const auto message = complaintAbout(construct, complaints);
    if (message &&
        (!function.isPattern || scene.reach.isInstantiated(id) || construct.kind == LambdaCapturesByReference)) {
      findings.error({construct.spot, id}, *message).fix([id, construct](const Scene& scene) {
        return fixesFor(scene, id, construct);
      });
    }
  });
}

const RegisteredRule rule({
    .id = "extended-lambda-capture",
    .summary = "A `__device__` lambda in host code captures something that it cannot.",
    .explanation =
        "Its captures are copied to the device. So it cannot capture by reference, nor a parameter pack, nor a "
        "variable of a local or private type. Both passes must see the same captures, so a variable cannot be used "
        "first inside `if constexpr`. A `__host__ __device__` lambda cannot have init-captures.",
    .flags = "--extended-lambda",
    .wrong = R"cu(
void scale(float* p, float k) { auto f = [&] __device__(int i) { p[i] *= k; }; }
)cu",
    .right = R"cu(
void scale(float* p, float k) { auto f = [=] __device__(int i) { p[i] *= k; }; }
)cu",
    .passes = Passes::Host,
    .check = check,
});

}  // namespace
}  // namespace cudals
