#include "analysis/fixes/casts.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void checkCall(const Scene& scene, Findings& findings, const CompilerError& error, FunctionId caller) {
  const std::optional<CallShape> call = scene.syntax.callAt(caller, error.spot);
  if (!call) {
    findings.report(error, error.message);
    return;
  }
  const Space space = scene.function(caller).space;
  const std::string types =
      llvm::join(llvm::map_range(call->arguments, [](const Argument& each) { return each.type.spelling; }), ", ");
  std::vector<std::string> signatures;
  signatures.reserve(call->overloads.size());
  for (const Overload& overload : call->overloads) signatures.push_back("'" + overload.signature + "'");
  std::string message = compose(error.kind == CompilerErrorKind::AmbiguousCall
                                    ? "the call '{0}({1})' is ambiguous: no overload takes exactly these types"
                                    : "no overload of '{0}' takes ({1})",
                                error.name, types);
  if (!signatures.empty())
    message += compose("; there {0} {1}", signatures.size() == 1 ? "is" : "are", listed(signatures));
  findings.report(error, message).fix([call = *call, space](const Scene& scene) {
    return castToSelectOverload(scene, call, space);
  });
}

bool disablesHalfOperators(const Scene& scene) {
  const std::vector<std::string>& flags = scene.settings().languageFlags;
  return llvm::any_of(flags, [&](const std::string& flag) {
    return flag.starts_with("-D__CUDA_NO_") && flag.ends_with("_OPERATORS__") &&
           !llvm::is_contained(flags, "-U" + flag.substr(2));
  });
}

void check(const Scene& scene, Findings& findings) {
  findings.eachCompilerError([&](const CompilerError& error) {
    using enum CompilerErrorKind;
    const bool involvesHalf = llvm::any_of(error.types, [](const std::string& type) {
      return type.starts_with("__half") || type.starts_with("__nv_bfloat16");
    });
    if ((error.kind == NoMatchingCall || error.kind == AmbiguousCall) && error.function) {
      checkCall(scene, findings, error, *error.function);
    } else if ((error.kind == NoOperator || error.kind == AmbiguousOperator) && involvesHalf &&
               disablesHalfOperators(scene)) {
      findings
          .report(error,
                  error.message +
                      "; the build's __CUDA_NO_..._OPERATORS__ macros remove the operators, so use __hadd and its kin")
          .notes.clear();
    } else if (error.kind == AmbiguousOperator && involvesHalf && error.types.size() == 2 && error.types[1] != "void") {
      findings
          .report(error, compose("mixing '{0}' and '{1}' is ambiguous, as each converts to the other; cast one operand",
                                 error.types[0], error.types[1]))
          .fix([error](const Scene& scene) { return castHalfOperand(scene, error); })
          .notes.clear();
    }
  });
}

const RegisteredRule rule({
    .id = "overload",
    .summary = "No overload fits the arguments, or several fit equally well.",
    .explanation =
        "CUDA's `min`, `max` and `abs` exist for some pairs of types only, its atomic functions for a few integer "
        "types, and `__half` converts to and from every number type. Cast the arguments to the types of one overload.",
    .wrong = R"cu(
__global__ void relu(float* p) { *p = max(0, *p); }
)cu",
    .right = R"cu(
__global__ void relu(float* p) { *p = max(0.0f, *p); }
)cu",
    .passes = Passes::Both,
    .turn = Turn::Second,
    .coversOpenCl = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
