#include "analysis/rules/rule.h"

namespace cudals {
namespace {

Space spaceOf(Specifiers written) {
  if (written.global) return Space::Kernel;
  if (!written.device) return Space::Host;
  return written.host ? Space::HostDevice : Space::Device;
}

std::string said(Specifiers written) {
  return written.any() ? "as " + spelling(spaceOf(written)).str() : "without an execution space";
}

unsigned warningFor(Space before, Specifiers now) {
  if (before == Space::Host) return now.host ? warning::hostRedeclaredHostDevice : warning::hostRedeclaredDevice;
  if (!now.any()) return warning::deviceRedeclaredBare;
  return now.device ? warning::deviceRedeclaredHostDevice : warning::deviceRedeclaredHost;
}

void checkFunction(const Scene& scene, Findings& findings, FunctionId id) {
  const std::vector<Redeclaration>& declarations = scene.function(id).details.redeclarations;
  if (declarations.empty() || scene.function(id).space == Space::Inferred) return;
  const Redeclaration& first = declarations.front();
  const Space before = spaceOf(first.written);
  const auto other = llvm::find_if(declarations, [&](const Redeclaration& each) {
    return each.inUserCode && (before == Space::HostDevice ? each.written.global : spaceOf(each.written) != before);
  });
  if (other == declarations.end()) return;
  Specifiers all;
  for (const Redeclaration& each : declarations)
    all = {all.host || each.written.host, all.device || each.written.device, all.global || each.written.global};
  // The toolkit gives some of the C library's functions their device side in a later declaration.
  if (!first.inUserCode &&
      llvm::any_of(declarations, [](const Redeclaration& each) { return !each.inUserCode && each.written.device; }))
    return;
  const std::string message =
      compose("'{0}' is declared here {1}, but earlier {2}", scene.name(id), said(other->written), said(first.written));
  Draft& draft = all.global ? findings.error({other->spot}, message)
                            : findings.warning(warningFor(before, other->written), {other->spot},
                                               message + "; nvcc makes it __host__ __device__");
  draft.note(first.spot, "the earlier declaration").fix([id, space = spaceOf(all)](const Scene& scene) {
    return FixBuilder(scene).setSpace(id, space).offer(compose("Declare it {0} everywhere", spelling(space)),
                                                       FixSafety::NeedsReview);
  });
}

void checkRedefinition(const Scene& scene, Findings& findings, const CompilerError& error) {
  if (error.kind != CompilerErrorKind::Redefinition || error.notes.empty()) return;
  const Spot earlier = error.notes.front().spot;
  const auto lineOf = [&](Spot spot) {
    const std::optional<Range> range = scene.places.locate(spot);
    return range ? lineAt(scene.places.textOf(range->file), range->begin) : "";
  };
  if (!scene.places.isInUserCode(earlier)) {
    findings.report(error, compose("'{0}' is already defined by a library header; if yours is a fallback for older "
                                   "GPUs, put it under a test of __CUDA_ARCH__",
                                   error.name));
  } else if (lineOf(earlier).contains("__device__") != lineOf(error.spot).contains("__device__")) {
    findings.report(error, compose("redefinition of '{0}': nvcc does not overload on __host__ and __device__; use "
                                   "#ifdef __CUDA_ARCH__ inside one function",
                                   error.name));
  }
}

void check(const Scene& scene, Findings& findings) {
  scene.eachFunction([&](FunctionId id, const Function&) { checkFunction(scene, findings, id); });
  findings.eachCompilerError([&](const CompilerError& error) { checkRedefinition(scene, findings, error); });
}

const RegisteredRule rule({
    .id = "conflicting-declarations",
    .summary = "The declarations of a function disagree on where it runs.",
    .explanation = "nvcc merges `__host__` and `__device__` into `__host__ __device__` with a warning, and rejects a "
                   "kernel that is declared once without `__global__`. It does not overload on the execution space "
                   "either, although Clang does: use `#ifdef __CUDA_ARCH__` inside one function.",
    .wrong = R"cu(
__device__ float force(float stretch);
float force(float stretch) { return -stretch; }
)cu",
    .right = R"cu(
__device__ float force(float stretch);
__device__ float force(float stretch) { return -stretch; }
)cu",
    .passes = Passes::Both,
    .check = check,
});

}  // namespace
}  // namespace cudals
