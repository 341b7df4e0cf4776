#include <array>

#include "analysis/rules/rule.h"
#include "analysis/rules/targets/ptx.h"

namespace cudals {
namespace {

using llvm::StringRef;

struct Feature {
  llvm::StringLiteral prefix;
  unsigned oldest;
};

// The toolkit declares these only for the targets that have them.
constexpr auto names = std::to_array<Feature>({
    {"__dp2a", 61},
    {"__dp4a", 61},
    {"__match_", 70},
    {"__nanosleep", 70},
    {"wmma", 70},
    {"nvcuda", 70},
    {"__reduce_", 80},
    {"__nv_associate_access_property", 80},
    {"__float_to_tf32", 80},
    {"tf32", 80},
    {"precision", 80},
    {"__cluster", 90},
    {"__isCtaShared", 90},
    {"__isClusterShared", 90},
    {"__threadfence_cluster", 90},
    {"this_cluster", 90},
    {"cluster_group", 90},
});

std::optional<std::pair<std::string, unsigned>> missingFeature(const Scene& scene, const CompilerError& error) {
  using enum CompilerErrorKind;
  if (error.kind == UndeclaredName || error.kind == NoMember) {
    const auto* known =
        llvm::find_if(names, [&](const Feature& each) { return StringRef(error.name).starts_with(each.prefix); });
    const bool isToolkits =
        error.name.starts_with("__") ||
        (error.kind == NoMember && !error.types.empty() &&
         (error.types.front().starts_with("nvcuda") || error.types.front().starts_with("cooperative_groups")));
    if (known != names.end() && isToolkits) return std::pair(error.name, known->oldest);
  } else if (error.kind == IncompleteType && !error.types.empty()) {
    const StringRef type = error.types.front();
    if (type.contains("wmma::fragment") &&
        (type.contains("bfloat16") || type.contains("tf32") || type.contains("double")))
      return std::pair("this wmma fragment", 80);
  } else if (error.kind == NoMatchingCall && error.name.starts_with("atomicAdd") && error.function) {
    const std::optional<CallShape> call = scene.syntax.callAt(*error.function, error.spot);
    const std::string type =
        call && !call->arguments.empty() ? StringRef(call->arguments.front().type.canonical).rtrim(" *").str() : "";
    const unsigned oldest = llvm::StringSwitch<unsigned>(type)
                                .Case("double", 60)
                                .Case("__half", 70)
                                .Cases({"float2", "float4"}, 90)
                                .Default(0);
    return std::pair(compose("{0} on {1}", error.name, type), oldest);
  }
  return std::nullopt;
}

std::string messageFor(const Scene& scene, StringRef what, StringRef needed) {
  return compose("{0} needs {1}, but the build compiles for {2}; change the target, or test __CUDA_ARCH__", what,
                 needed, scene.target().name());
}

void checkInstructions(const Scene& scene, Findings& findings, FunctionId id, const AsmStatement& statement) {
  for (const StringRef instruction : instructionsOf(statement.code)) {
    if (const auto needed = unmetRequirement(instruction, scene.target())) {
      findings.error({statement.spot, id},
                     messageFor(scene, compose("the PTX instruction '{0}'", instruction), *needed));
    }
  }
}

void check(const Scene& scene, Findings& findings) {
  const unsigned target = scene.target().number;
  findings.eachCompilerError([&](const CompilerError& error) {
    const auto feature = missingFeature(scene, error);
    if (!feature || feature->second <= target) return;
    const std::string what = feature->first == error.name ? "'" + error.name + "'" : feature->first;
    findings.report(error, messageFor(scene, what, compose("sm_{0} or newer", feature->second))).notes.clear();
  });
  if (scene.settings().architectureIsGuess) return;
  scene.eachFunction([&](FunctionId id, const Function& function) {
    for (const Construct& construct : function.details.constructs) {
      if (construct.kind == ConstructKind::GridConstant && target < 70 && !function.isPattern) {
        findings.error({construct.related, id}, messageFor(scene, "__grid_constant__", "sm_70 or newer"));
      }
      if (construct.kind == ConstructKind::QuadFloat && target < 100 && isDeviceCode(function) && !function.isPattern) {
        findings.error({construct.spot, id}, messageFor(scene, "__float128", "sm_100 or newer"));
      }
      if (construct.kind == ConstructKind::ClusterDimensions && target < 90)
        findings.error({construct.spot, id}, messageFor(scene, "__cluster_dims__", "sm_90 or newer"));
    }
    if (function.details.limits.launchBounds.size() > 2 && target < 90) {
      findings.error({function.details.limits.launchBoundsSpot, id},
                     messageFor(scene, "a limit on blocks per cluster", "sm_90 or newer"));
    }
    // ptxas sees only the code that is left of a kernel.
    if (!scene.reach.isInKernel(id) || scene.chips().empty()) return;
    for (const AsmStatement& statement : function.details.asmStatements) {
      if (!statement.when.dead) checkInstructions(scene, findings, id, statement);
    }
  });
}

const RegisteredRule rule({
    .id = "needs-newer-architecture",
    .summary = "A target of the build lacks this intrinsic, type, attribute or PTX instruction.",
    .explanation =
        "nvcc compiles device code once for each `-arch` or `-gencode`, so the oldest target decides. Raise it, or put "
        "the code under `#if __CUDA_ARCH__ >= ...`. Some instructions exist only for one chip, such as `sm_90a`.",
    .wrong = R"cu(
__global__ void total(int* p) { *p = __reduce_add_sync(~0u, *p); }
)cu",
    .right = R"cu(
__global__ void total(int* p) {
#if __CUDA_ARCH__ >= 800
  *p = __reduce_add_sync(~0u, *p);
#endif
}
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
