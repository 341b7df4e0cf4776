#include <set>

#include "analysis/rules/opencl/open_cl.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

bool isUpToHost(const Scene& scene, const CompilerError& error) {
  if (error.kind == CompilerErrorKind::MissingInclude || error.kind == CompilerErrorKind::ErrorDirective) return true;
  if (error.kind != CompilerErrorKind::UndeclaredName) return false;
  return (!error.function || !scene.syntax.laterFunction(error.name, *error.function)) &&
         mayBeSupplied(scene, error.name, error.spot);
}

void check(const Scene& scene, Findings& findings) {
  std::set<std::string> told;
  std::set<std::optional<FunctionId>> affected;
  findings.eachCompilerError([&](const CompilerError& error) {
    if (!isUpToHost(scene, error)) return;
    affected.insert(error.function);
    if (!told.insert(error.name).second) return;
    findings.information({error.spot, error.function},
                         compose("{0}; if the host program supplies it, add its -D or -I to the flags in cudals.yaml, "
                                 "or {1} stays unchecked",
                                 error.message, error.function ? "this function" : "the file"));
  });
  findings.eachCompilerError([&](const CompilerError& error) {
    if (affected.contains(std::nullopt) || affected.contains(error.function)) findings.dismiss(error);
  });
}

const RegisteredRule rule({
    .id = "opencl-build-option",
    .summary = "An OpenCL file needs something that its host program may supply.",
    .explanation = "Host programs pass macros to `clBuildProgram`, and join files. So a missing name is only "
                   "information if it is in capitals, ends in `_t`, is a vendor's, stands under an `#if`, follows a "
                   "`-D` in a nearby source, "
                   "or is declared by a file in the same folder. So are a missing header and an `#error`. The errors "
                   "that could follow from it are not shown.",
    .wrong = R"cl(
__kernel void clear(__global float* p) { p[get_local_id(0) % BLOCK] = 0; }
)cl",
    .right = R"cl(
#ifndef BLOCK
#define BLOCK 64
#endif
__kernel void clear(__global float* p) { p[get_local_id(0) % BLOCK] = 0; }
)cl",
    .passes = Passes::OpenCl,
    .check = check,
});

}  // namespace
}  // namespace cudals
