#include "analysis/base/text.h"
#include "analysis/link/unit_symbols.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

Fixes fixesFor(const Scene& scene, const LinkFault& fault, Entity used) {
  if (fault.kind != LinkFault::Kind::LacksExternC) {
    // The linker's fixes edit other units, which need not be the user's to change.
    Fixes fixes;
    for (const Fix& proposed : fault.fixes) {
      FixBuilder fix(scene);
      for (const Edit& edit : proposed.edits) fix.replace(edit.range, edit.text);
      llvm::append_range(fixes, fix.offer(proposed.title, proposed.safety));
    }
    return fixes;
  }
  FixBuilder fix(scene);
  for (const Declaration& declaration : used.declarations(scene)) {
    const std::optional<Range>& place = declaration.specifierPlace;
    if (!place || declaration.saysExtern) return {};
    // A C file may read the header too.
    const llvm::StringRef ending = lineEndingOf(scene.places.textOf(place->file));
    const bool startsLine = lineStart(scene.places.textOf(place->file), place->begin) == place->begin;
    fix.replace(place, place->file.ends_with(".h") ? compose(R"({1}#ifdef __cplusplus{0}extern "C"{0}#endif{0})",
                                                             ending, startsLine ? "" : ending)
                                                   : R"(extern "C" )");
  }
  return fix.offer(R"(Declare it extern "C")", FixSafety::NeedsReview);
}

void check(const Scene& scene, Findings& findings) {
  if (scene.linkFaults.empty()) return;
  for (const OutsideUse& use : outsideUses(scene)) {
    const LinkFault* fault = use.isOutOfReach ? nullptr : faultOf(scene, use);
    if (fault == nullptr) continue;
    findings.report(*fault, {use.spot, use.user})
        .note(use.used.spot(scene), "it is declared here")
        .fix([fault = *fault, used = use.used](const Scene& scene) { return fixesFor(scene, fault, used); });
  }
}

const RegisteredRule rule({
    .id = "undefined-symbol",
    .summary = "The linker will not find a function, kernel or device variable.",
    .explanation = "The finding names the definition that was probably meant: one with other parameters, one that is "
                   "`static`, `inline` or differs in `extern \"C\"`, a template that is not instantiated, or device "
                   "code in a `.cpp` file or in a unit without `-rdc=true`. cudals is silent where it does not know "
                   "the program, or where a library that it cannot see may hold the definition.",
    .wrong = R"cu(
__global__ void clear(float* p);
int main() { clear<<<1, 1>>>(nullptr); }
//--- clear.cu
__global__ void clear(double* p) { *p = 0; }
)cu",
    .right = R"cu(
__global__ void clear(double* p);
int main() { clear<<<1, 1>>>(nullptr); }
//--- clear.cu
__global__ void clear(double* p) { *p = 0; }
)cu",
    .passes = Passes::All,
    .check = check,
});

}  // namespace
}  // namespace cudals
