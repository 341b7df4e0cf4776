#include "analysis/rules/opencl/open_cl.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  // An error may hide the body.
  if (llvm::any_of(scene.program.errors, [](const CompilerError& error) { return !error.function; })) return;
  scene.eachFunction([&](FunctionId id, const Function& caller) {
    for (const Call& call : caller.calls) {
      const Function& callee = scene.function(call.callee);
      if (!call.isRun() || callee.isDefined || !callee.inUserCode || !scene.reach.isInKernel(id) ||
          mayBeSupplied(scene, scene.name(call.callee), call.spot))
        continue;
      findings
          .error({call.spot, id}, compose("'{0}' has no body, so the program will not build", scene.name(call.callee)))
          .note(callee.spot, "it is only declared, here");
    }
  });
}

const RegisteredRule rule({
    .id = "opencl-undefined-function",
    .summary = "An OpenCL kernel reaches a function that has no body.",
    .explanation = "`clBuildProgram` needs the body of every function that a kernel calls. cudals is silent if a file "
                   "in the same folder may hold it.",
    .wrong = R"cl(
float halve(float x);
__kernel void shrink(__global float* p) { *p = halve(*p); }
)cl",
    .right = R"cl(
float halve(float x) { return x / 2; }
__kernel void shrink(__global float* p) { *p = halve(*p); }
)cl",
    .passes = Passes::OpenCl,
    .check = check,
});

}  // namespace
}  // namespace cudals
