#include "analysis/rules/rule.h"

namespace cudals {
namespace {

constexpr std::uint64_t sharedLimit = std::uint64_t{48} << 10U;
constexpr std::uint64_t constantLimit = std::uint64_t{64} << 10U;

void checkShared(const Scene& scene, Findings& findings, FunctionId kernel) {
  const std::vector<VariableId> read = scene.sharedVariablesOf(kernel);
  const std::uint64_t bytes = scene.bytesOf(read);
  if (bytes <= sharedLimit) return;
  const Site site{scene.function(kernel).spot, kernel};
  const std::string message =
      compose("{0} has {1} bytes of static shared memory, but the limit is {2}; use dynamic shared memory for more",
              scene.title(kernel), bytes, sharedLimit);
  // The ptxas of CUDA 12.6 lets it pass.
  Draft& draft = scene.settings().toolkit.major == 12 ? findings.warning(std::nullopt, site, message)
                                                      : findings.error(site, message);
  for (const VariableId id : read)
    draft.note(scene.variable(id).spot,
               compose("'{0}' takes {1} bytes", scene.names.variableName(id), scene.variable(id).bytes));
}

void checkConstant(const Scene& scene, Findings& findings) {
  std::uint64_t bytes = 0;
  for (const VariableId id : scene.program.globals) {
    const Variable& variable = scene.variable(id);
    if (variable.memory != Memory::Constant || !variable.isDefined || variable.isConst) continue;
    bytes += variable.bytes;
    if (bytes <= constantLimit) continue;
    findings.error({variable.spot}, compose("with '{0}', this unit has {1} bytes of constant memory, but the limit is "
                                            "{2}; use __device__ for large tables",
                                            scene.names.variableName(id), bytes, constantLimit));
    return;
  }
}

void check(const Scene& scene, Findings& findings) {
  if (scene.chips().empty()) return;
  checkConstant(scene, findings);
  // Code for one chip alone may use all the shared memory that the chip has.
  if (llvm::all_of(scene.chips(), [](Architecture chip) { return chip.variant == 'a'; })) return;
  std::uint64_t declared = 0;
  scene.eachVariable([&](VariableId, const Variable& variable, std::optional<FunctionId>) {
    declared += variable.memory == Memory::Shared ? variable.bytes : 0;
  });
  if (declared <= sharedLimit) return;
  for (const FunctionId kernel : scene.reach.kernels()) checkShared(scene, findings, kernel);
}

const RegisteredRule rule({
    .id = "memory-limit",
    .summary = "Static shared memory or constant memory is over its limit.",
    .explanation =
        "A kernel and the functions that it calls may declare 48 KB of `__shared__` variables. More has to be dynamic "
        "(`extern __shared__`), after `cudaFuncSetAttribute`. The `__constant__` variables of a unit may take 64 KB.",
    .wrong = R"cu(
__global__ void stage(float* p) {
  __shared__ float tile[128][128];
  tile[threadIdx.y][threadIdx.x] = p[0];
  __syncthreads();
  p[1] = tile[threadIdx.x][threadIdx.y];
}
)cu",
    .right = R"cu(
__global__ void stage(float* p) {
  __shared__ float tile[64][64];
  tile[threadIdx.y][threadIdx.x] = p[0];
  __syncthreads();
  p[1] = tile[threadIdx.x][threadIdx.y];
}
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
