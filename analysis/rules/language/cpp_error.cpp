#include <array>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

constexpr auto complaints = std::to_array<Complaint>({
    {ConstructKind::SpecializationInClass,
     "nvcc with GCC does not allow an explicit specialisation inside its class; move it below the class"},
    {ConstructKind::StaticAssertFalse,
     "this assertion fails even if the template is never instantiated; make it depend on a template parameter"},
});

Fixes suggested(const Scene& scene, const std::vector<Suggestion>& suggestions) {
  FixBuilder fix(scene);
  for (const Suggestion& each : suggestions) {
    if (each.replaces) {
      fix.replace(each.spot, each.text);
    } else {
      fix.insertBefore(each.spot, each.text);
    }
  }
  const Suggestion& first = suggestions.front();
  const llvm::StringRef text = llvm::StringRef(first.text).trim();
  std::string title = compose("Insert '{0}'", text);
  if (first.replaces)
    title = text.empty() ? compose("Remove '{0}'", writtenText(scene, first.spot)) : compose("Change to '{0}'", text);
  return fix.offer(title, text == "typename" ? FixSafety::KeepsMeaning : FixSafety::NeedsReview);
}

void check(const Scene& scene, Findings& findings) {
  findings.eachCompilerError([&](const CompilerError& error) {
    // The message of `#error` or `#pragma GCC error` is the user's text, which may be empty.
    const bool isBlank = llvm::StringRef(error.message).trim().empty();
    Draft& draft = findings.report(error, isBlank ? "this directive is reached, and gives no reason" : error.message);
    if (!error.suggestions.empty())
      draft.fix([suggestions = error.suggestions](const Scene& scene) { return suggested(scene, suggestions); });
  });
  scene.eachFunction([&](FunctionId id, const Function& caller) {
    for (const Call& call : caller.calls) {
      const Function& callee = scene.function(call.callee);
      if (!callee.lacksOwnDefinition || callee.space != Space::Device || callee.isInstantiation || caller.isPattern ||
          !call.runsCallee() || call.isVirtual || !scene.job.pass.isDevice()) {
        continue;
      }
      findings
          .error({callee.spot}, compose("'{0}' is private to this unit, which uses it but does not define it",
                                        scene.name(call.callee)))
          .note(call.spot, compose("{0} calls it here", scene.title(id)));
    }
  });
  scene.eachConstruct([&](FunctionId, const Function&, const Construct& construct) {
    if (const auto message = complaintAbout(construct, complaints)) findings.error({construct.spot}, *message);
  });
}

const RegisteredRule rule({
    .id = "cpp-error",
    .summary = "The code is not valid C++ for nvcc.",
    .explanation = "Clang's front end finds these, adjusted to what nvcc and GCC accept. They reject a missing "
                   "`typename`, a specialisation inside its class and, before GCC 13, `static_assert(false)` in a "
                   "template. They only warn of narrowing in braces. Warnings about style, such as an unused variable, "
                   "show only where the build makes errors of them.",
    .wrong = R"cu(
template <class T> struct Wider { using type = T; };
template <class T> __device__ T square(T x) {
  using Wide = Wider<T>::type;
  return Wide(x) * x;
}
)cu",
    .right = R"cu(
template <class T> struct Wider { using type = T; };
template <class T> __device__ T square(T x) {
  using Wide = typename Wider<T>::type;
  return Wide(x) * x;
}
)cu",
    .passes = Passes::Both,
    .turn = Turn::Last,
    .coversOpenCl = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
