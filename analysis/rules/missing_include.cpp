#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  findings.eachCompilerError([&](const CompilerError& error) {
    if (error.kind != CompilerErrorKind::MissingInclude) return;
    if (!scene.settings().toolkit.found() && error.name == "cuda_runtime.h") {
      findings.report(error, "no CUDA toolkit was found, so nothing is checked; install its headers, or set CUDA_PATH");
    } else {
      const char* hint = scene.settings().described ? "" : "; no compile_commands.json gives this file's include paths";
      findings.report(error,
                      compose("'{0}' is not found, so the rest of the unit is not checked{1}", error.name, hint));
    }
  });
}

const RegisteredRule rule({
    .id = "missing-include",
    .summary = "An included file is not found.",
    .explanation = "Nothing else is checked in the unit until it is, as every name from it would be unknown. If nvcc "
                   "finds the file, cudals lacks the build's `-I` flags: give it a `compile_commands.json`.",
    .wrong = R"cu(
#include "no_such_header.cuh"
)cu",
    .right = R"cu(
#include <cuda_fp16.h>
)cu",
    .passes = Passes::Both,
    .check = check,
});

}  // namespace
}  // namespace cudals
