#include "analysis/fixes/library_headers.h"

#include <array>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/file_tree.h"

namespace cudals {
namespace {

using llvm::StringRef;

struct Home {
  llvm::StringLiteral name;
  llvm::StringLiteral header;
};

constexpr auto homes = std::to_array<Home>({
    {"__half", "cuda_fp16.h"},
    {"__half2", "cuda_fp16.h"},
    {"half", "cuda_fp16.h"},
    {"half2", "cuda_fp16.h"},
    {"__nv_bfloat16", "cuda_bf16.h"},
    {"__nv_bfloat162", "cuda_bf16.h"},
    {"cooperative_groups", "cooperative_groups.h"},
    {"nvcuda", "mma.h"},
    {"cub", "cub/cub.cuh"},
    {"curandState", "curand_kernel.h"},
    {"printf", "cstdio"},
    {"assert", "cassert"},
    {"uint8_t", "cstdint"},
    {"uint16_t", "cstdint"},
    {"uint32_t", "cstdint"},
    {"uint64_t", "cstdint"},
    {"FLT_MAX", "cfloat"},
    {"FLT_MIN", "cfloat"},
    {"FLT_EPSILON", "cfloat"},
    {"DBL_MAX", "cfloat"},
});

bool declaresFunction(StringRef header, StringRef name) {
  const std::string call = name.str() + "(";
  return llvm::any_of(llvm::split(header, '\n'), [&](StringRef line) {
    const std::size_t at = findWord(line, name);
    // Declarations start in the first column, and comments and bodies do not.
    return at != StringRef::npos && line.substr(at).starts_with(call) &&
           (llvm::isAlpha(line.front()) || line.front() == '_');
  });
}

/// Each public header of Thrust declares a family of algorithms, and is mostly named after one of them.
std::optional<std::string> thrustHeaderFor(const std::string& folder, StringRef name) {
  for (const StringRef place : {"thrust/", "thrust/iterator/"}) {
    std::string header = compose("{0}{1}.h", place, name.starts_with("make_") ? name.substr(5) : name);
    if (llvm::sys::fs::exists(joinPath(folder, header))) return header;
  }
  for (const std::string& header : pathsBelow(joinPath(folder, "thrust"), 1)) {
    if (declaresFunction(readFile(header).value_or(""), name))
      return "thrust/" + llvm::sys::path::filename(header).str();
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> libraryHeaderFor(const Toolkit& toolkit, StringRef scope, StringRef name) {
  if (scope.starts_with("thrust") && toolkit.found()) return thrustHeaderFor(toolkit.includeFolders.back(), name);
  const auto* home = llvm::find_if(homes, [&](const Home& each) { return each.name == name; });
  return scope.empty() && home != homes.end() ? std::optional(home->header.str()) : std::nullopt;
}

}  // namespace cudals
