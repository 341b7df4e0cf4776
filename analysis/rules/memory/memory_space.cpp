#include "analysis/rules/rule.h"

namespace cudals {
namespace {

/// `{0}` stands for the specifier.
const char* faultOf(const Variable& variable) {
  if (variable.hasConflictingMemory)
    return "a variable can be in only one of __shared__, __constant__ and __managed__ memory, not {0} and another";
  if (variable.storage == Storage::StaticMember)
    return "a static data member cannot be {0}; define the variable outside the class";
  if (variable.isThreadLocal) return "a {0} variable cannot be thread_local";
  if (variable.isStructuredBinding) return "a structured binding cannot be {0}; declare a variable for each part";
  if (variable.memory == Memory::Managed && variable.isReference) return "a {0} variable cannot be a reference";
  if (variable.memory == Memory::Managed && variable.isConst) return "a {0} variable cannot be const";
  return nullptr;
}

const char* faultOfLocal(const Variable& variable, const Function& owner, bool devicePass) {
  if (variable.storage == Storage::ExternLocal || owner.isPattern || owner.space == Space::Inferred) return nullptr;
  if (!devicePass && owner.space == Space::Host) return "a host function cannot have a {0} variable";
  if (!devicePass && owner.space == Space::HostDevice)
    return "a __host__ __device__ function can have a {0} variable only under #ifdef __CUDA_ARCH__";
  if (devicePass && !runsOnHost(owner.space) && variable.storage == Storage::Automatic &&
      variable.memory != Memory::Shared) {
    return "a local {0} variable must be static";
  }
  return nullptr;
}

void check(const Scene& scene, Findings& findings) {
  scene.eachVariable([&](VariableId id, const Variable& variable, std::optional<FunctionId> owner) {
    if (variable.memory == Memory::Host) return;
    const char* fault = faultOf(variable);
    if (fault == nullptr && owner) fault = faultOfLocal(variable, scene.function(*owner), scene.job.pass.isDevice());
    if (fault == nullptr) return;
    const bool needsStatic = llvm::StringRef(fault).ends_with("static");
    findings.error({variable.spot, owner}, compose(fault, spelling(variable.memory)))
        .fix([id, needsStatic](const Scene& scene) {
          return needsStatic ? FixBuilder(scene)
                                   .prependTo(scene.syntax.variableDeclarations(id), "static ")
                                   .offer("Make it static", FixSafety::NeedsReview)
                             : Fixes();
        });
  });
  findings.eachCompilerError([&](const CompilerError& error) {
    const std::optional<Range> range =
        error.kind == CompilerErrorKind::ConflictingExtern ? scene.places.locate(error.spot) : std::nullopt;
    if (range && lineAt(scene.places.textOf(range->file), range->begin).contains("__shared__")) {
      findings.report(error, compose("all extern __shared__ arrays named '{0}' are one variable, but their types "
                                     "differ; declare it as unsigned char and cast it",
                                     error.name));
    }
  });
}

const RegisteredRule rule({
    .id = "memory-space",
    .summary = "A variable cannot have this memory space here.",
    .explanation = "Locals with a memory space belong in device functions, where all but `__shared__` ones must be "
                   "`static`. A static data member or a structured binding cannot have one. A `__managed__` variable "
                   "cannot be `const` or a "
                   "reference. All `extern __shared__` arrays of one name are one variable, so they need one type: "
                   "declare it as `unsigned char` and cast it.",
    .wrong = R"cu(
__global__ void sharpen(float* p) {
  __constant__ float taps[3] = {-1, 3, -1};
  *p *= taps[threadIdx.x];
}
)cu",
    .right = R"cu(
__constant__ float taps[3] = {-1, 3, -1};
__global__ void sharpen(float* p) { *p *= taps[threadIdx.x]; }
)cu",
    .passes = Passes::Both,
    .check = check,
});

}  // namespace
}  // namespace cudals
