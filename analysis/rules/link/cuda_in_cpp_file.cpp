#include <llvm/Support/Path.h>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

bool isOnlyInCuda(llvm::StringRef name) {
  return llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize", "__syncthreads", "__syncwarp",
                             "__threadfence", "__ldg", "__global__", "__device__", "__shared__", "__constant__"},
                            name) ||
         name.starts_with("__shfl_") ||
         llvm::is_contained({"atomicAdd", "atomicCAS", "atomicExch", "atomicMin", "atomicMax"}, name);
}

void check(const Scene& scene, Findings& findings) {
  const std::string cause =
      compose("{0} is compiled as plain C++; move this code to a .cu file, or compile with nvcc -x cu",
              llvm::sys::path::filename(scene.settings().unit));
  findings.eachCompilerError([&](const CompilerError& error) {
    if (error.kind == CompilerErrorKind::LaunchBrackets) {
      findings.report(error, "only nvcc can launch a kernel with <<<...>>>, but " + cause);
    } else if (error.kind == CompilerErrorKind::UndeclaredName && isOnlyInCuda(error.name)) {
      findings.report(error, compose("'{0}' exists only in CUDA, but {1}", error.name, cause));
    }
  });
}

const RegisteredRule rule({
    .id = "cuda-in-cpp-file",
    .summary = "A file that the host compiler builds launches a kernel or uses CUDA's built-ins.",
    .explanation = "nvcc hands a `.cpp` file, with the headers that it includes, to the host compiler. Call a function "
                   "of a `.cu` file that does the launch. cudals reports no other C++ error in such a file.",
    .wrong = R"cu(
__global__ void clear() {}
//--- host.cpp
void clear();
int main() { clear<<<1, 1>>>(); }
)cu",
    .right = R"cu(
__global__ void clear() {}
void launchClear() { clear<<<1, 1>>>(); }
//--- host.cpp
void launchClear();
int main() { launchClear(); }
)cu",
    .passes = Passes::Cpp,
    .check = check,
});

}  // namespace
}  // namespace cudals
