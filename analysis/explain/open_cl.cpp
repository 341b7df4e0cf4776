#include "analysis/explain/open_cl.h"

#include <llvm/ADT/StringSwitch.h>

#include "analysis/base/text.h"
#include "analysis/explain/hover.h"

namespace cudals {

Hover explainOpenCl(const Scene& scene, const Subject& subject) {
  Hover hover{subject.range, subject.declaration};
  const llvm::StringRef memory =
      llvm::StringSwitch<llvm::StringRef>(subject.addressSpace)
          .Case("__global", "global memory, which all work-items share and the host fills")
          .Case("__local", "local memory, one copy for each work-group")
          .Case("__constant", "constant memory, which kernels only read")
          .Case("__private", "private memory, one copy for each work-item")
          .Case("__generic", "private memory, or from OpenCL 2.0 on also to global or local memory")
          .Default("");
  if (!memory.empty())
    hover.paragraphs.push_back(compose("{0} {1}.", subject.pointer.isValid() ? "Points to" : "Lives in", memory));
  if (!subject.function) return hover;
  const Function& function = scene.function(*subject.function);
  if (function.space == Space::Kernel) {
    hover.declaration.insert(0, "__kernel ");
    hover.paragraphs.emplace_back(
        "A kernel: the host starts it with `clEnqueueNDRangeKernel`, and it runs once for each work-item.");
  } else {
    hover.paragraphs.push_back(function.inUserCode ? whoReaches(scene, *subject.function) : "Built into OpenCL C.");
  }
  return hover;
}

}  // namespace cudals
