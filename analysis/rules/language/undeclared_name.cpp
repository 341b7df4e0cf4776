#include "analysis/fixes/library_headers.h"
#include "analysis/fixes/surroundings.h"
#include "analysis/rules/rule.h"

namespace cudals {
namespace {

/// Whether some configuration has other overloads than those that are declared, or would not read the declarations.
bool dependsOnConfiguration(Surroundings& surroundings, const LaterFunction& later, const std::string& name) {
  const Range& place = later.prototypes.front().place;
  const SourceText& source = surroundings.sourceOf(place.file);
  const auto isApart = [&](const Prototype& prototype) {
    return prototype.head.file != place.file ||
           source.tokensFrom(prototype.head.begin).front().branch != source.tokensFrom(place.begin).front().branch ||
           surroundings.scene().places.textIn(prototype.head).contains('#');
  };
  const auto hasOtherOverload = [&](const std::string& file) {
    return llvm::any_of(surroundings.declarationsIn(file, name), [&](const SourceToken* token) {
      return token->owner.empty() && !surroundings.isAmong(file, *token, later.namesakes);
    });
  };
  return llvm::any_of(later.prototypes, isApart) || llvm::any_of(surroundings.unitsFiles(), hasOtherOverload);
}

/// With only some of the overloads declared, the call could select another than it was written for.
Fixes declareAbove(const Scene& scene, const LaterFunction& later, const std::string& name) {
  if (later.prototypes.empty()) return {};
  Range place = later.prototypes.front().place;
  const llvm::StringRef text = scene.places.textOf(place.file);
  const std::string newline = lineEndingOf(text).str();
  // Above the comment that introduces the caller, not between the two.
  for (std::size_t start = lineStart(text, place.begin); start == place.begin && start > 0;) {
    const llvm::StringRef above = lineAt(text, start - 1);
    if (!above.starts_with("//") || above.begin() == text.begin()) break;
    place.begin = place.end = start = above.begin() - text.begin();
  }
  FixBuilder fix(scene);
  std::string declarations;
  for (const Prototype& prototype : later.prototypes) {
    for (const Range& each : prototype.defaults) fix.replace(each, "");
    declarations += scene.places.textIn(prototype.head).str() + ";" + newline;
  }
  return fix.replace(place, declarations + newline)
      .doubtIf(dependsOnConfiguration(fix.surroundings(), later, name))
      .offer(compose("Declare '{0}' above its use", name), FixSafety::KeepsMeaning);
}

Fixes otherFixes(const Scene& scene, const CompilerError& error) {
  if (const auto header =
          libraryHeaderFor(scene.settings().toolkit, error.types.empty() ? "" : error.types.front(), error.name);
      header && !scene.settings().isOpenCl) {
    FixBuilder fix(scene);
    // The header would clash with what the user's code makes of its names, in this configuration or another.
    const auto isUsers = [&](llvm::StringRef name) {
      return scene.syntax.isUsersGlobal(name) || fix.surroundings().isConfigurable(name);
    };
    const bool bringsHalf = *header == "cuda_fp16.h" || *header == "cuda_bf16.h" || *header == "mma.h";
    return fix.include(error.spot, *header)
        .doubtIf((error.types.empty() && isUsers(error.name)) || (bringsHalf && (isUsers("half") || isUsers("half2"))))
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
          .fix([later = *later, name = error.name](const Scene& scene) { return declareAbove(scene, later, name); });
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
