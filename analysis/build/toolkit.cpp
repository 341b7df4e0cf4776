#include "analysis/build/toolkit.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include "analysis/files.h"

namespace cudals {
namespace {

using llvm::StringRef;

std::optional<Toolkit> toolkitAt(const std::string& root) {
  for (const StringRef place :
       {"targets/x86_64-linux/include", "targets/sbsa-linux/include", "include", "Library/include"}) {
    const std::string folder = joinPath(root, place);
    const auto header = llvm::MemoryBuffer::getFile(joinPath(folder, "cuda_runtime_api.h"));
    if (!header || !llvm::sys::fs::exists(joinPath(folder, "crt/host_defines.h"))) continue;
    unsigned version = 0;
    if ((*header)->getBuffer().split("#define CUDART_VERSION").second.ltrim().consumeInteger(10, version)) continue;
    Toolkit toolkit{.includeFolders = {realPath(folder)}, .major = version / 1000, .minor = version % 1000 / 10};
    if (const std::string cccl = realPath("cccl", folder); llvm::sys::fs::is_directory(cccl)) {
      toolkit.includeFolders.push_back(cccl);
    }
    return toolkit;
  }
  return std::nullopt;
}

std::string rootOf(StringRef nvcc) {
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(realPath(nvcc))).str();
}

}  // namespace

Toolkit findToolkit(StringRef compiler) {
  std::vector<std::string> roots;
  if (llvm::sys::path::is_absolute(compiler) && llvm::sys::path::stem(compiler) == "nvcc") {
    roots.push_back(rootOf(compiler));
  }
  for (const StringRef variable : {"CUDA_PATH", "CUDA_HOME"}) {
    if (const auto root = llvm::sys::Process::GetEnv(variable)) roots.push_back(*root);
  }
  if (const auto nvcc = llvm::sys::findProgramByName("nvcc")) roots.push_back(rootOf(*nvcc));
  if (const auto root = llvm::sys::Process::GetEnv("CONDA_PREFIX")) roots.push_back(*root);
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr"});
  // scripts/build puts headers beside the program on a machine that has none.
  roots.push_back(joinPath(llvm::sys::path::parent_path(llvm::sys::fs::getMainExecutable("cudals", nullptr)), "cuda"));
  for (const std::string& root : roots) {
    if (auto toolkit = toolkitAt(root)) return *toolkit;
  }
  return {};
}

Architecture defaultArchitecture(const Toolkit& toolkit) { return {toolkit.major >= 13 ? 75U : 52U}; }

Architecture oldestArchitecture(const Toolkit& toolkit) {
  if (toolkit.major >= 13) return {75};
  return {toolkit.major == 12 ? 50U : 35U};
}

Architecture guessedArchitecture(const Toolkit& toolkit) { return {toolkit.atLeast(11, 8) ? 90U : 80U}; }

}  // namespace cudals
