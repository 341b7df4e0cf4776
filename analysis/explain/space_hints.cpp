#include "analysis/explain/space_hints.h"

namespace cudals {

std::vector<Hint> spaceHints(const Scene& scene, const std::string& file) {
  std::vector<Hint> hints;
  scene.eachFunction([&](FunctionId id, const Function& function) {
    const bool isPlainConstexpr = function.reason == SpaceReason::Default && function.isConstexpr;
    if (function.isInstantiation ||
        (function.reason != SpaceReason::Lambda && function.reason != SpaceReason::Inferred && !isPlainConstexpr) ||
        !scene.places.isInOpenFile(function.spot))
      return;
    Space space = scene.reach.spaceOf(id);
    if (space == Space::Inferred || (isPlainConstexpr && scene.isCallableOnDevice(id))) space = Space::HostDevice;
    for (const Declaration& declaration : scene.syntax.functionDeclarations(id)) {
      if (declaration.specifiers.empty() && declaration.specifierPlace && declaration.specifierPlace->file == file)
        hints.push_back({declaration.specifierPlace->begin, spelling(space).str()});
    }
  });
  return hints;
}

}  // namespace cudals
