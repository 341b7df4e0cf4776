#include "analysis/rules/rule.h"

namespace cudals {
namespace {

Fixes removal(FixBuilder& fix) { return fix.offer("Remove the ignored annotation", FixSafety::KeepsMeaning); }

void reportMisplaced(Findings& findings, const Construct& construct) {
  if (construct.kind != ConstructKind::AnnotationIgnored) return;
  findings
      .warning(warning::attributeDoesNotApply, {construct.spot},
               compose("{0} does not apply to this kind of declaration, and is ignored", construct.name))
      .fix([construct](const Scene& scene) {
        return removal(FixBuilder(scene).removeSpecifier({construct.name, construct.spot}));
      })
      .needsOpenFile = true;
}

void check(const Scene& scene, Findings& findings) {
  for (const Construct& construct : scene.program.constructs) reportMisplaced(findings, construct);
  scene.eachConstruct([&](FunctionId id, const Function&, const Construct& construct) {
    reportMisplaced(findings, construct);
    if (construct.kind == ConstructKind::AnnotationOnDefaulted) {
      findings
          .warning(warning::annotationOnDefaulted, {construct.spot},
                   compose("the annotation on '{0}' is ignored: a member that is defaulted where it is declared runs "
                           "wherever it is used",
                           scene.name(id)))
          .fix([id](const Scene& scene) { return removal(FixBuilder(scene).setSpace(id, Space::Inferred)); });
    } else if (construct.kind == ConstructKind::KernelIsInline) {
      findings.warning(warning::inlineKernel, {construct.spot},
                       "'inline' is ignored on a kernel; 'static' lets a header define one");
    }
  });
  findings.eachCompilerError([&](const CompilerError& error) {
    if (error.kind != CompilerErrorKind::IgnoredAnnotation) return;
    const std::optional<Range> range = scene.places.locate(error.spot);
    const std::string name = range ? scene.places.textIn(*range).str() : "the annotation";
    findings.report(error, compose("{0} on a type is ignored: annotate each member function instead", name))
        .fix([name, spot = error.spot](const Scene& scene) {
          return name.starts_with("__") ? removal(FixBuilder(scene).removeSpecifier({name, spot})) : Fixes();
        });
  });
}

const RegisteredRule rule({
    .id = "ignored-annotation",
    .summary = "nvcc ignores an annotation in this place.",
    .explanation = "A member that is defaulted on its first declaration runs wherever it is used. An annotation on a "
                   "class does not reach its members. A data member or a parameter has no memory space of its own. "
                   "`inline` has no effect on a kernel.",
    .wrong = R"cu(
struct Ray {
  float length;
  __host__ __device__ Ray() = default;
};
)cu",
    .right = R"cu(
struct Ray {
  float length;
  Ray() = default;
};
)cu",
    .passes = Passes::Both,
    .check = check,
});

}  // namespace
}  // namespace cudals
