#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  scene.eachFunction([&](FunctionId id, const Function&) {
    const std::vector<FunctionId> cycle = scene.recursionFrom(id);
    // Each cycle is reported once, where it closes.
    if (cycle.empty() || *llvm::min_element(cycle) != cycle.front()) return;
    const FunctionId last = cycle[cycle.size() - 2];
    const Call& call = *llvm::find_if(scene.function(last).calls,
                                      [&](const Call& each) { return each.callee == cycle.front() && each.isRun(); });
    const auto names = llvm::map_range(cycle, [&](FunctionId each) { return scene.name(each); });
    findings.error({call.spot, last}, compose("OpenCL forbids recursion: {0}", llvm::join(names, " -> ")));
  });
}

const RegisteredRule rule({
    .id = "opencl-recursion",
    .summary = "An OpenCL function calls itself, directly or not.",
    .explanation = "OpenCL C has no call stack to rely on. Some compilers refuse the program, and others hang or "
                   "crash. Use a loop.",
    .wrong = R"cl(
int sum(int n) { return n ? n + sum(n - 1) : 0; }
)cl",
    .right = R"cl(
int sum(int n) { return n * (n + 1) / 2; }
)cl",
    .passes = Passes::OpenCl,
    .check = check,
});

}  // namespace
}  // namespace cudals
