#include "analysis/link/unit_symbols.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

/// Both need review, as a third unit may only declare the function.
Fixes fixesFor(const Scene& scene, Entity entity, const Symbol& symbol, bool isOneText) {
  std::vector<Declaration> declarations = entity.declarations(scene);
  if (isOneText && (symbol.kind == SymbolKind::Function || symbol.kind == SymbolKind::Member)) {
    std::erase_if(declarations, [&](const Declaration& each) { return each.name != entity.spot(scene); });
    return FixBuilder(scene).prependTo(declarations, "inline ").offer("Make it inline", FixSafety::NeedsReview);
  }
  if (symbol.kind == SymbolKind::Member || symbol.isExternC || symbol.isInstantiation || declarations.size() != 1 ||
      declarations[0].saysExtern)
    return {};
  return FixBuilder(scene)
      .prependTo(declarations, "static ")
      .offer("Make it static, with a copy in each unit", FixSafety::NeedsReview);
}

void check(const Scene& scene, Findings& findings) {
  if (scene.linkFaults.empty()) return;
  const UnitSymbols symbols(scene);
  for (const UnitSymbols::Defined& defined : symbols.defined()) {
    const Symbol* symbol = defined.binding == Binding::Strong ? defined.entity.symbol(scene) : nullptr;
    for (const LinkFault& fault : scene.linkFaults) {
      if (symbol == nullptr || fault.kind != LinkFault::Kind::Duplicate || fault.key != symbol->key ||
          !(fault.onDevice ? defined.onDevice : defined.onHost))
        continue;
      findings.report(fault, {defined.entity.spot(scene)})
          .fix([entity = defined.entity, symbol, isOneText = fault.notes.empty()](const Scene& scene) {
            return fixesFor(scene, entity, *symbol, isOneText);
          });
    }
  }
}

const RegisteredRule rule({
    .id = "duplicate-symbol",
    .summary = "Two units of a program define the same function, kernel or device variable.",
    .explanation =
        "A function that a header defines must be `inline`, even a `__device__` one, and a kernel there must "
        "be `static`. Device variables clash only with `-rdc=true`. The finding is a warning where the two "
        "units may not be linked together, as in a library.",
    .wrong = R"cu(
#include "blend.cuh"
int main() {}
//--- other.cu
#include "blend.cuh"
//--- blend.cuh
__device__ float blend(float a, float b) { return (a + b) / 2; }
)cu",
    .right = R"cu(
#include "blend.cuh"
int main() {}
//--- other.cu
#include "blend.cuh"
//--- blend.cuh
inline __device__ float blend(float a, float b) { return (a + b) / 2; }
)cu",
    .passes = Passes::All,
    .check = check,
});

}  // namespace
}  // namespace cudals
