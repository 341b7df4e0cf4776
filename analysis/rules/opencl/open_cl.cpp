#include "analysis/rules/opencl/open_cl.h"

#include "analysis/base/text.h"

namespace cudals {

bool mayBeSupplied(const Scene& scene, const std::string& name, Spot use) {
  const bool isInCapitals = llvm::count_if(name, llvm::isUpper) > llvm::count_if(name, llvm::isLower);
  const bool isVendors = name == "asm" || llvm::any_of(std::array{"__", "intel_", "amd_", "arm_", "qcom_"},
                                                       [&](const char* start) { return name.starts_with(start); });
  if (isInCapitals || isVendors || name.ends_with("_t") ||
      std::ranges::binary_search(scene.settings().suppliedNames, name))
    return true;
  const std::optional<Range> place = scene.places.locate(use);
  if (!place) return true;
  // A macro may switch on its declaration.
  const llvm::StringRef text = scene.places.textOf(place->file);
  int depth = 0;
  return llvm::any_of(llvm::split(text, '\n'), [&](llvm::StringRef line) {
    depth += conditionalDepthChange(line);
    return depth > 0 && line.data() != text.data() + lineStart(text, place->begin) &&
           findWord(line, name) != llvm::StringRef::npos;
  });
}

}  // namespace cudals
