// What the rules about hazards share.
#pragma once

#include "analysis/facts/pointer_trails.h"
#include "analysis/rules/rule.h"

namespace cudals {

/// An argument's text in quotes, or `otherwise` if that is long or comes from a macro.
std::string quoted(const Scene& scene, Spot argument, llvm::StringRef otherwise);

/// Reports in the body where the origin is known: at the demand, or at the call that leads to it. `{0}` in the message
/// stands for the pointer, and `{1}` for what it points to.
Draft& reportAtStart(const Scene& scene, Findings& findings, const PointerTrail& trail, const char* message);

void noteTrail(const Scene& scene, const PointerTrail& trail, Draft& draft);

/// Reports a call that goes to the wrong side, at the last step of `path` whose caller `isAtFault` picks. The path
/// starts with that call, and leads outwards.
void reportCrossing(const Scene& scene, Findings& findings, llvm::ArrayRef<Step> path,
                    llvm::function_ref<bool(const Function&)> isAtFault, const std::string& message,
                    std::function<Fixes(const Scene&)> fixes);

}  // namespace cudals
