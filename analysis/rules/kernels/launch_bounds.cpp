#include <array>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

constexpr auto complaints = std::to_array<Complaint>({
    {ConstructKind::LaunchBoundsOutsideKernel, "only a kernel can have __launch_bounds__"},
    {ConstructKind::LaunchBoundsWithRegisterLimit, "a kernel cannot have both __launch_bounds__ and __maxnreg__"},
});

struct Multiprocessor {
  std::int64_t threads;
  std::int64_t blocks;
};

Multiprocessor multiprocessorOf(Architecture target) {
  if (target.number == 75) return {1024, 16};
  if (target.number >= 86 && target.number <= 88) return {1536, 16};
  if (target.number == 89 || target.number == 101 || target.number >= 110) return {1536, 24};
  return {2048, 32};
}

void checkRange(const Scene& scene, Findings& findings, FunctionId id) {
  const KernelLimits& limits = scene.function(id).details.limits;
  const std::vector<Architecture> chips = limits.launchBounds.empty() ? std::vector<Architecture>() : scene.chips();
  if (chips.empty() || scene.settings().architectureIsGuess) return;
  const Multiprocessor most = multiprocessorOf(chips.front());
  const std::int64_t blocks = limits.launchBounds.size() > 1 ? limits.launchBounds[1] : 1;
  if (blocks > most.blocks || limits.launchBounds[0] > most.threads / std::max<std::int64_t>(blocks, 1)) {
    findings.warning(warning::ofAssembler, {limits.launchBoundsSpot, id},
                     compose("these bounds ask for {0} blocks of {1} threads, but a multiprocessor of {2} holds {3} "
                             "blocks and {4} threads; ptxas ignores them",
                             blocks, limits.launchBounds[0], chips.front().name(), most.blocks, most.threads));
  }
}

void checkConstant(Findings& findings, const CompilerError& error) {
  if (error.kind != CompilerErrorKind::AttributeNeedsConstant) return;
  findings.report(error, "the arguments of this kernel attribute must be constants").fix([error](const Scene& scene) {
    for (const FunctionId id : scene.reach.liveInUserCode()) {
      for (const VariableUse& use : scene.function(id).details.variableUses) {
        const bool isBlamed = llvm::any_of(
            error.notes, [&](const SpotNote& note) { return note.spot == scene.variable(use.variable).spot; });
        if (isBlamed && use.access != Access::Read) return Fixes();
      }
    }
    std::optional<Declaration> variable;
    for (const SpotNote& note : error.notes) {
      if (!variable) variable = scene.syntax.couldBeConstexpr(note.spot);
    }
    if (!variable) return Fixes();
    return FixBuilder(scene)
        .prependTo({*variable}, "constexpr ")
        .offer(compose("Make '{0}' constexpr", writtenText(scene, variable->name)), FixSafety::NeedsReview);
  });
}

void check(const Scene& scene, Findings& findings) {
  scene.eachConstruct([&](FunctionId id, const Function&, const Construct& construct) {
    if (const auto message = complaintAbout(construct, complaints)) findings.error({construct.spot, id}, *message);
  });
  findings.eachCompilerError([&](const CompilerError& error) { checkConstant(findings, error); });
  if (!scene.job.pass.isDevice()) return;
  for (const FunctionId id : scene.reach.kernels()) {
    if (scene.function(id).isDefined) checkRange(scene, findings, id);
  }
}

const RegisteredRule rule({
    .id = "launch-bounds",
    .summary = "`__launch_bounds__` is misplaced, not constant, or beyond the hardware.",
    .explanation = "Its arguments are constants, it belongs on a kernel, and it excludes `__maxnreg__`. ptxas ignores "
                   "bounds that ask for more threads or blocks than one multiprocessor holds.",
    .wrong = R"cu(
int threads = 256;
__global__ void __launch_bounds__(threads) clear(int* p) { *p = 0; }
)cu",
    .right = R"cu(
constexpr int threads = 256;
__global__ void __launch_bounds__(threads) clear(int* p) { *p = 0; }
)cu",
    .passes = Passes::Both,
    .check = check,
});

}  // namespace
}  // namespace cudals
