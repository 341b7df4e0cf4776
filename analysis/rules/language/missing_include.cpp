#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void check(const Scene& scene, Findings& findings) {
  findings.eachCompilerError([&](const CompilerError& error) {
    if (error.kind != CompilerErrorKind::MissingInclude) return;
    const char* hint = scene.settings().described ? "" : "; no build description gives this file's include paths";
    findings.report(error, compose("'{0}' is not found, so the rest of the unit is not checked{1}", error.name, hint));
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
