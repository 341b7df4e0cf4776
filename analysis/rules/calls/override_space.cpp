#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  scene.eachFunction([&](FunctionId id, const Function& function) {
    for (const FunctionId base : function.details.overridden) {
      const Space wanted = scene.function(base).space;
      if (wanted == function.space || wanted == Space::Inferred || function.space == Space::Inferred) continue;
      const std::vector<Redeclaration>& declarations = function.details.redeclarations;
      findings
          .error({declarations.empty() ? function.spot : declarations.front().spot, id},
                 compose("'{0}' is {1}, but overrides '{2}', which is {3}", scene.name(id), spelling(function.space),
                         scene.name(base), spelling(wanted)))
          .note(scene.function(base).spot, "the overridden function")
          .fix([id, wanted](const Scene& scene) {
            return FixBuilder(scene)
                .setSpace(id, wanted)
                .offer(compose("Make '{0}' {1}", scene.name(id), spelling(wanted)), FixSafety::NeedsReview);
          });
    }
  });
}

const RegisteredRule rule({
    .id = "override-space",
    .summary = "An override runs elsewhere than the function that it overrides.",
    .explanation = "A virtual function and its overrides must have the same execution space. It is not inherited.",
    .wrong = R"cu(
struct Shape { __device__ virtual float area() const { return 0; } };
struct Square : Shape { float area() const override { return 1; } };
)cu",
    .right = R"cu(
struct Shape { __device__ virtual float area() const { return 0; } };
struct Square : Shape { __device__ float area() const override { return 1; } };
)cu",
    .passes = Passes::Host,
    .check = check,
});

}  // namespace
}  // namespace cudals
