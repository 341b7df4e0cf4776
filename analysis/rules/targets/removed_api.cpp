#include <array>

#include "analysis/fixes/surroundings.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

using llvm::StringRef;

struct Successor {
  llvm::StringLiteral old;
  llvm::StringLiteral now;
};

constexpr auto renamed = std::to_array<Successor>({
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"},
});

constexpr auto properties = std::to_array<Successor>({
    {"clockRate", "cudaDevAttrClockRate"},
    {"memoryClockRate", "cudaDevAttrMemoryClockRate"},
    {"computeMode", "cudaDevAttrComputeMode"},
    {"deviceOverlap", "cudaDevAttrGpuOverlap"},
    {"kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"},
    {"maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"},
    {"singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"},
});

std::optional<StringRef> successorOf(StringRef name, llvm::ArrayRef<Successor> table) {
  const auto* found = llvm::find_if(table, [&](const Successor& each) { return each.old == name; });
  return found != table.end() ? std::optional<StringRef>(found->now) : std::nullopt;
}

bool isLegacyWarpFunction(StringRef name) {
  return llvm::is_contained({"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"}, name);
}

std::string warpMessage(StringRef name) {
  return compose("'{0}' does not exist from sm_70 on; use '{0}_sync', with a mask of the threads that take part", name);
}

Fixes addSync(const Scene& scene, Spot name) {
  std::optional<Range> range = scene.places.writtenRange(name);
  if (!range) return {};
  const StringRef text = scene.places.textOf(range->file);
  const StringRef rest = text.substr(range->end).ltrim();
  if (!rest.starts_with("(")) return {};
  const std::string renaming = scene.places.textIn(*range).str() + "_sync";
  range->end = rest.begin() + 1 - text.begin();
  return FixBuilder(scene)
      .replace(range, renaming + "(0xffffffff, ")
      .offer(compose("Use '{0}' for the whole warp", renaming), FixSafety::NeedsReview);
}

void checkError(const Scene& scene, Findings& findings, const CompilerError& error) {
  const StringRef name = error.name;
  const Toolkit& toolkit = scene.settings().toolkit;
  if (error.kind == CompilerErrorKind::NoMember && llvm::is_contained(error.types, "cudaDeviceProp")) {
    if (const auto attribute = successorOf(name, properties)) {
      findings.report(error, compose("CUDA 13 removed '{0}' from cudaDeviceProp; call cudaDeviceGetAttribute with {1}",
                                     name, *attribute));
    }
  }
  if (error.kind != CompilerErrorKind::UndeclaredName) return;
  if (isLegacyWarpFunction(name)) {
    findings.report(error, warpMessage(name)).fix([spot = error.spot](const Scene& scene) {
      return addSync(scene, spot);
    });
  } else if (const auto now = successorOf(name, renamed)) {
    findings.report(error, compose("CUDA 13 removed '{0}'; use '{1}'", name, *now))
        .fix([spot = error.spot, old = error.name, now = *now](const Scene& scene) {
          FixBuilder fix(scene);
          // Another configuration may map the old name to another platform's function.
          fix.doubtIf(fix.surroundings().isConfigurable(old));
          return fix.replace(spot, now.str()).offer(compose("Use '{0}'", now), FixSafety::KeepsMeaning);
        });
  } else if (toolkit.major >= 12 &&
             (name.starts_with("cudaBindTexture") || name == "cudaUnbindTexture" || name == "cudaBindSurfaceToArray" ||
              ((name == "texture" || name == "surface") && error.namesTemplate))) {
    findings.report(error,
                    "CUDA 12 removed texture and surface references; use a cudaTextureObject_t or cudaSurfaceObject_t");
  }
}

void check(const Scene& scene, Findings& findings) {
  findings.eachCompilerError([&](const CompilerError& error) { checkError(scene, findings, error); });
  if (!scene.job.pass.isDevice() || scene.target().number < 70 || scene.settings().architectureIsGuess) return;
  // The votes are still declared, and fail only in ptxas.
  scene.eachFunction([&](FunctionId id, const Function& function) {
    if (!scene.reach.isInKernel(id)) return;
    for (const Call& call : function.calls) {
      const Function& callee = scene.function(call.callee);
      if (!callee.isDeprecated || callee.inUserCode || call.when.dead || !isLegacyWarpFunction(scene.name(call.callee)))
        continue;
      findings.error({call.spot, id}, warpMessage(scene.name(call.callee))).fix([spot = call.spot](const Scene& scene) {
        return addSync(scene, spot);
      });
    }
  });
}

const RegisteredRule rule({
    .id = "removed-api",
    .summary = "The toolkit or the target no longer has this.",
    .explanation = "The warp functions without `_sync` are gone from sm_70 on. CUDA 12 removed texture and surface "
                   "references, and CUDA 13 the `cudaThread` functions and several members of `cudaDeviceProp`.",
    .wrong = R"cu(
__global__ void shift(float* p) { *p = __shfl_down(*p, 1); }
)cu",
    .right = R"cu(
__global__ void shift(float* p) { *p = __shfl_down_sync(0xffffffff, *p, 1); }
)cu",
    .passes = Passes::Both,
    .check = check,
});

}  // namespace
}  // namespace cudals
