#include "analysis/rules/hazards/hazards.h"

namespace cudals {

std::string quoted(const Scene& scene, Spot argument, llvm::StringRef otherwise) {
  constexpr std::size_t longest = 40;
  const llvm::StringRef text = writtenText(scene, argument);
  return text.empty() || text.size() > longest || text.contains('\n') ? otherwise.str() : "'" + text.str() + "'";
}

void noteTrail(const Scene& scene, const PointerTrail& trail, Draft& draft) {
  draft.note(trail.origin.site, "it comes from here");
  for (const auto& [caller, handover] : trail.calls) {
    if (scene.places.isInUserCode(handover->call))
      draft.note(handover->call,
                 compose("{0} passes it to {1} here", scene.title(caller), scene.title(handover->callee)));
  }
  if (trail.demand != nullptr) draft.note(trail.demand->spot, compose("{0} uses it here", scene.title(trail.user)));
}

Draft& reportAtStart(const Scene& scene, Findings& findings, const PointerTrail& trail, const char* message) {
  const bool isDirect = trail.calls.empty();
  const Site site = isDirect ? Site{trail.demand->spot, trail.user}
                             : Site{trail.calls.front().second->call, trail.calls.front().first};
  const std::string pointer =
      quoted(scene, isDirect ? trail.demand->argument : trail.calls.front().second->argument, "the pointer");
  Draft& draft = findings.warning(std::nullopt, site, compose(message, pointer, describeTarget(trail.origin)));
  noteTrail(scene, trail, draft);
  return draft;
}

void reportCrossing(const Scene& scene, Findings& findings, llvm::ArrayRef<Step> path,
                    llvm::function_ref<bool(const Function&)> isAtFault, const std::string& message,
                    std::function<Fixes(const Scene&)> fixes) {
  const Step* blamed = llvm::find_if(path, [&](const Step& step) {
    return isAtFault(scene.function(step.caller)) && scene.places.isInUserCode(step.call->spot);
  });
  if (blamed == path.end()) return;
  Draft& draft = findings.warning(std::nullopt, {blamed->call->spot, blamed->caller}, message).fix(std::move(fixes));
  for (const Step& step : llvm::reverse(llvm::ArrayRef(path.begin(), blamed))) {
    if (&step == path.begin() || step.call->kind == CallKind::Launch || scene.places.isInUserCode(step.call->spot))
      draft.note(step.call->spot,
                 compose("{0} leads to {1} here", scene.title(step.caller), scene.title(step.call->callee)));
  }
  draft.note(scene.function(path.front().call->callee).spot,
             compose("{0} is declared here", scene.title(path.front().call->callee)));
}

}  // namespace cudals
