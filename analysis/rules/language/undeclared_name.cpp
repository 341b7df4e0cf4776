#include "analysis/fixes/library_headers.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

Fixes declareAbove(const Scene& scene, const Prototype& later, const std::string& name) {
  const llvm::StringRef text = scene.places.textOf(later.place.file);
  const std::string newline = lineEndingOf(text).str();
  // Above the comment that introduces the caller, not between the two.
  Range place = later.place;
  for (std::size_t start = lineStart(text, place.begin); start == place.begin && start > 0;) {
    const llvm::StringRef above = lineAt(text, start - 1);
    if (!above.starts_with("//") || above.begin() == text.begin()) break;
    place.begin = place.end = start = above.begin() - text.begin();
  }
  FixBuilder fix(scene);
  for (const Range& each : later.defaults) fix.replace(each, "");
  return fix.replace(place, scene.places.textIn(later.head).str() + ";" + newline + newline)
      .offer(compose("Declare '{0}' above its use", name), FixSafety::KeepsMeaning);
}

Fixes otherFixes(const Scene& scene, const CompilerError& error) {
  if (const auto header =
          libraryHeaderFor(scene.settings().toolkit, error.types.empty() ? "" : error.types.front(), error.name);
      header && !scene.settings().isOpenCl) {
    return FixBuilder(scene)
        .include(error.spot, *header)
        .offer(compose("Include <{0}>", *header), FixSafety::KeepsMeaning);
  }
  if (!error.function || error.kind != CompilerErrorKind::UndeclaredName) return {};
  const std::vector<std::string> names = scene.syntax.similarNames(error.name, *error.function);
  if (names.empty()) return {};
  return FixBuilder(scene)
      .replace(error.spot, names.front())
      .offer(compose("Change to '{0}'", names.front()), FixSafety::NeedsReview);
}

void check(const Scene& scene, Findings& findings) {
  findings.eachCompilerError([&](const CompilerError& error) {
    if (error.kind != CompilerErrorKind::UndeclaredName && error.kind != CompilerErrorKind::NoMember) return;
    const bool mayFollow = error.function && error.kind == CompilerErrorKind::UndeclaredName;
    if (const auto later = mayFollow ? scene.syntax.laterFunction(error.name, *error.function) : std::nullopt) {
      findings.report(error, compose("'{0}' is used before it is declared", error.name))
          .note(later->name, "it is declared here, further down")
          .fix([prototype = later->prototype, name = error.name](const Scene& scene) {
            return prototype ? declareAbove(scene, *prototype, name) : Fixes();
          });
    } else {
      findings.report(error, error.message).fix([error](const Scene& scene) { return otherFixes(scene, error); });
    }
  });
}

const RegisteredRule rule({
    .id = "undeclared-name",
    .summary = "A name is used that has not been declared.",
    .explanation =
        "A function must be declared above its first use, and each Thrust algorithm has a header of its own.",
    .wrong = R"cu(
__global__ void apply(float* p) { *p = halve(*p); }
__device__ float halve(float x) { return x / 2; }
)cu",
    .right = R"cu(
__device__ float halve(float x);
__global__ void apply(float* p) { *p = halve(*p); }
__device__ float halve(float x) { return x / 2; }
)cu",
    .passes = Passes::Both,
    .turn = Turn::Second,
    .coversOpenCl = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
