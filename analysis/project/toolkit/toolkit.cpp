#include "analysis/project/toolkit/toolkit.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include "analysis/base/files.h"
#include "analysis/project/file_tree.h"

namespace cudals {
namespace {

using llvm::StringRef;

std::string rootOf(StringRef nvcc) {
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(realPath(nvcc))).str();
}

}  // namespace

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

Toolkit findToolkit(const std::string& configured, StringRef compiler, Links& links) {
  struct Place {
    std::string root;
    std::string origin;
  };
  std::vector<Place> places;
  const auto addVariable = [&](const char* name) {
    if (const auto root = llvm::sys::Process::GetEnv(name)) places.push_back({*root, name});
  };
  if (!configured.empty()) places.push_back({configured, "the project file"});
  if (llvm::sys::path::is_absolute(compiler) && llvm::sys::path::stem(compiler) == "nvcc")
    places.push_back({rootOf(compiler), "the command's nvcc"});
  addVariable("CUDA_PATH");
  addVariable("CUDA_HOME");
  if (const auto nvcc = llvm::sys::findProgramByName("nvcc"))
    places.push_back({rootOf(links.resolve(*nvcc)), "nvcc on PATH"});
  addVariable("CONDA_PREFIX");
  for (const char* root : {"/usr/local/cuda", "/opt/cuda", "/usr"}) places.push_back({root, "a usual place"});
  if (const auto programs = llvm::sys::Process::GetEnv("ProgramFiles")) {
    const std::vector<std::string> releases = pathsBelow(joinPath(*programs, "NVIDIA GPU Computing Toolkit/CUDA"), 1);
    for (const std::string& root : llvm::reverse(releases)) places.push_back({root, "a usual place"});
  }
  // scripts/build puts headers there on a machine that has none.
  places.push_back({joinPath(llvm::sys::path::parent_path(llvm::sys::fs::getMainExecutable("cudals", nullptr)), "cuda"),
                    "beside the program"});
  for (const Place& place : places) {
    links.addThoseOn(place.root);
    if (auto toolkit = toolkitAt(place.root)) {
      toolkit->origin = place.origin;
      return *toolkit;
    }
  }
  return {};
}

Architecture defaultArchitecture(const Toolkit& toolkit) { return {toolkit.major >= 13 ? 75U : 52U}; }

Architecture guessedArchitecture(const Toolkit& toolkit) { return {toolkit.atLeast(11, 8) ? 90U : 80U}; }

}  // namespace cudals
