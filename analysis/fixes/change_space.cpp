#include "analysis/fixes/change_space.h"

#include <map>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include "analysis/base/text.h"
#include "analysis/fixes/unseen_code.h"

namespace cudals {
namespace {

using FunctionSet = llvm::SetVector<FunctionId>;

/// It has no specifiers of its own to change, and follows the code that calls or holds it.
bool followsOthers(const Scene& scene, const Call& call) {
  const Function& callee = scene.function(call.callee);
  return callee.space == Space::Inferred || (call.kind == CallKind::Definition && callee.reason == SpaceReason::Lambda);
}

bool needsHost(const Scene& scene, const Function& function) {
  using enum ConstructKind;
  const FunctionDetails& details = function.details;
  return llvm::any_of(details.constructs,
                      [](const Construct& construct) {
                        return llvm::is_contained(
                            {Throw, Try, DynamicCast, Typeid, LabelAddress, VariableLengthArray, HostBuiltin},
                            construct.kind);
                      }) ||
         llvm::any_of(details.variableUses,
                      [&](const VariableUse& use) {
                        return scene.needsHostVariable(use) && !llvm::is_contained(details.variables, use.variable);
                      }) ||
         llvm::any_of(details.variables,
                      [&](VariableId id) {
                        const Variable& variable = scene.variable(id);
                        return variable.isThreadLocal ||
                               (variable.memory == Memory::Host && variable.initialization == Initialization::Dynamic);
                      }) ||
         llvm::any_of(function.calls,
                      [&](const Call& call) { return call.kind == CallKind::Launch && !scene.settings().relocatable; });
}

/// Whether the host could not compile the function, apart from what it calls. `counts` picks the code to look at.
bool needsDevice(const Scene& scene, const Function& function, llvm::function_ref<bool(Spot)> counts) {
  const auto isOnDevice = [&](VariableId id, Spot spot) {
    const Variable& variable = scene.variable(id);
    return variable.memory != Memory::Host && variable.memory != Memory::Managed && counts(spot);
  };
  return llvm::any_of(function.details.variables,
                      [&](VariableId id) { return isOnDevice(id, scene.variable(id).spot); }) ||
         llvm::any_of(function.details.variableUses,
                      [&](const VariableUse& use) { return isOnDevice(use.variable, use.spot); });
}

/// The instantiations of a template share its specifiers.
FunctionId keyOf(const Scene& scene, FunctionId id) { return scene.function(id).pattern.value_or(id); }

/// The functions that have to change together with one: what it calls, and the rest of its virtual family.
class Group {
 public:
  Group(const Scene& scene, FunctionId root, bool toDevice)
      : surroundings(std::make_shared<Surroundings>(scene)), scene_(scene), toDevice_(toDevice) {
    add(root, /*isAnnotated=*/true);
    for (std::size_t next = 0; next != members.size() && isPossible;) examine(members[next++]);
  }

  [[nodiscard]] const UnseenCode& unseen(FunctionId id) const {
    return unseen_.try_emplace(keyOf(scene_, id), *surroundings, id).first->second;
  }

  /// Whether the new side may fail in a configuration, unit or instantiation that this pass does not show.
  [[nodiscard]] bool isDoubtful() const {
    return llvm::any_of(members, [&](FunctionId id) {
      if (!scene_.function(id).inUserCode || scene_.function(id).space == Space::Inferred) return false;
      const UnseenCode& code = unseen(id);
      if (code.mayNotSuit(toDevice_ ? Reader::DevicePass : Reader::HostPass) ||
          (toDevice_ ? code.needsFlagThatOthersLack() : code.form().needsLeniency))
        return true;
      return annotated.contains(id) && (code.hasOtherDeclarations() || code.isDefinedInHostUnit() ||
                                        code.mayHaveOtherInstantiations() || hasUnfitSibling(id));
    });
  }

  std::shared_ptr<Surroundings> surroundings;
  FunctionSet members;
  FunctionSet annotated;
  bool isPossible = true;

 private:
  void add(FunctionId id, bool isAnnotated) {
    members.insert(id);
    if (isAnnotated && scene_.function(id).space != Space::Inferred) annotated.insert(id);
  }

  [[nodiscard]] bool isCallable(FunctionId id) const {
    return toDevice_ ? scene_.isCallableOnDevice(id) : scene_.isCallableOnHost(id);
  }

  /// Whether the function's own code rules out the new side.
  [[nodiscard]] bool isUnfit(const Function& function) const {
    // Assembly is written for one side.
    return !function.details.asmStatements.empty() ||
           (toDevice_ ? needsHost(scene_, function) : needsDevice(scene_, function, [](Spot) { return true; }));
  }

  /// Whether another instantiation of the function's template could not follow it to the new side.
  [[nodiscard]] bool hasUnfitSibling(FunctionId id) const {
    const auto isAvailable = [&](const Call& call) {
      return !call.runsCallee() || isCallable(call.callee) ||
             llvm::any_of(members, [&](FunctionId each) { return keyOf(scene_, each) == keyOf(scene_, call.callee); });
    };
    return scene_.function(id).pattern && llvm::any_of(scene_.reach.liveInUserCode(), [&](FunctionId other) {
             const Function& sibling = scene_.function(other);
             return sibling.pattern == scene_.function(id).pattern && !members.contains(other) &&
                    (isUnfit(sibling) || !llvm::all_of(sibling.calls, isAvailable));
           });
  }

  void examine(FunctionId id) {
    const Function& function = scene_.function(id);
    if (annotated.contains(id)) {
      isPossible &= function.inUserCode && (function.isDefined || function.isVirtual) && !function.isInitializer &&
                    function.space != Space::Kernel && !function.isMain &&
                    (!function.isLambda || scene_.settings().extendedLambda);
    }
    isPossible &= !isUnfit(function);
    for (const Call& call : function.calls) {
      if (followsOthers(scene_, call)) {
        add(call.callee, /*isAnnotated=*/false);
      } else if (call.runsCallee() && !isCallable(call.callee)) {
        add(call.callee, /*isAnnotated=*/true);
      }
    }
    if (!function.isVirtual || !annotated.contains(id)) return;
    for (const FunctionId base : function.details.overridden) add(base, /*isAnnotated=*/true);
    scene_.eachFunction([&](FunctionId other, const Function& overrider) {
      if (llvm::is_contained(overrider.details.overridden, id)) add(other, /*isAnnotated=*/true);
    });
  }

  const Scene& scene_;
  bool toDevice_;
  mutable std::map<FunctionId, UnseenCode> unseen_;
};

/// Works out which members of a group that moves to the device have to keep their host side.
class HostSides {
 public:
  HostSides(const Scene& scene, const Group& group) : scene_(scene), group_(group) {
    for (const FunctionId id : group.members) written_.insert(keyOf(id));
    for (const FunctionId caller : scene.reach.live()) {
      if (!runsOnHost(scene.reach.spaceOf(caller)) || written_.contains(keyOf(caller))) continue;
      for (const Call& call : scene.function(caller).calls) {
        if (call.kind != CallKind::Definition && call.kind != CallKind::VirtualTable) keep(call.callee);
      }
    }
    for (const FunctionId id : group.annotated) {
      if (scene.function(id).reason == SpaceReason::Written) keep(id);
    }
    // A function that keeps its host side may hold unseen calls of the others.
    for (std::size_t before = SIZE_MAX; std::exchange(before, kept_.size()) != kept_.size();) {
      for (const FunctionId id : group.annotated) {
        if (!isKept(id) && (isMentionedOnHost(id) || mayHaveHiddenCallers(id)) && suitsHost(id)) keep(id);
      }
    }
  }

  /// Whether a function loses its host side although some host code may use it.
  [[nodiscard]] bool isDoubtful() const {
    return llvm::any_of(group_.annotated, [&](FunctionId id) {
      // The host cannot run such code, but another instantiation may hold other code.
      const UnseenCode& code = group_.unseen(id);
      return !isKept(id) && (isMentionedOnHost(id) || !group_.surroundings->workspace().isComplete() ||
                             code.mayNotSuit(Reader::HostPass) ||
                             (code.form().isTemplated && code.form().isCalledUnnamed && code.mayHaveHiddenCallers()));
    });
  }

  [[nodiscard]] bool isKept(FunctionId id) const { return kept_.contains(keyOf(id)); }

  /// Whether the function and the members that it calls can be compiled for the host.
  [[nodiscard]] bool suitsHost(FunctionId root) const {
    FunctionSet closure;
    closure.insert(root);
    for (std::size_t next = 0; next != closure.size();) {
      const Function& function = scene_.function(closure[next++]);
      if (needsDevice(scene_, function, [&](Spot spot) { return isOnHost(spot); })) return false;
      for (const Call& call : function.calls) {
        if (call.runsCallee() && !scene_.isCallableOnHost(call.callee) && isOnHost(call.spot)) return false;
        if (group_.members.contains(call.callee) && isOnHost(call.spot)) closure.insert(call.callee);
      }
    }
    return true;
  }

 private:
  [[nodiscard]] FunctionId keyOf(FunctionId id) const { return cudals::keyOf(scene_, id); }
  [[nodiscard]] bool isOnHost(Spot spot) const { return !isForDeviceOnly(*group_.surroundings, spot); }

  void keep(FunctionId id) {
    if (!written_.contains(keyOf(id)) || !kept_.insert(keyOf(id)).second) return;
    for (const FunctionId member : group_.members) {
      const Function& function = scene_.function(member);
      if (function.isVirtual && scene_.function(id).isVirtual) keep(member);
      if (keyOf(member) != keyOf(id)) continue;
      for (const Call& call : function.calls) {
        if (isOnHost(call.spot)) keep(call.callee);
      }
    }
  }

  [[nodiscard]] bool isMentionedOnHost(FunctionId id) const {
    return llvm::any_of(group_.unseen(id).hostMentions(), [&](const Range& mention) {
      return llvm::none_of(group_.annotated, [&](FunctionId member) {
        return !isKept(member) && group_.unseen(member).isDefinedAround(mention);
      });
    });
  }

  [[nodiscard]] bool mayHaveHiddenCallers(FunctionId id) const {
    return scene_.function(id).isConstexpr || group_.unseen(id).mayHaveHiddenCallers();
  }

  const Scene& scene_;
  const Group& group_;
  llvm::DenseSet<FunctionId> written_;
  llvm::DenseSet<FunctionId> kept_;
};

Fixes annotate(const Scene& scene, const Group& group, bool isDoubtful, llvm::function_ref<Space(FunctionId)> spaceOf) {
  if (group.annotated.empty()) return {};
  FixBuilder fix(group.surroundings);
  fix.doubtIf(isDoubtful);
  for (const FunctionId id : group.annotated) fix.setSpace(id, spaceOf(id));
  const FunctionId root = group.annotated.front();
  const std::string name = scene.function(root).isLambda ? "the lambda" : "'" + scene.name(root) + "'";
  const std::size_t others = group.annotated.size() - 1;
  const std::string helpers = others == 1 ? compose(" (with '{0}')", scene.name(group.annotated[1]))
                                          : compose(" (with {0} functions that it needs)", others);
  return fix.offer(compose("Make {0} {1}{2}", name, spelling(spaceOf(root)), others == 0 ? "" : helpers),
                   FixSafety::KeepsMeaning);
}

}  // namespace

Fixes compileForDevice(const Scene& scene, FunctionId id) {
  const Group group(scene, id, /*toDevice=*/true);
  if (!group.isPossible) return {};
  const HostSides sides(scene, group);
  if (llvm::any_of(group.members, [&](FunctionId each) { return sides.isKept(each) && !sides.suitsHost(each); }))
    return {};
  const bool isDoubtful = group.isDoubtful();
  Fixes fixes = annotate(scene, group, isDoubtful || sides.isDoubtful(),
                         [&](FunctionId each) { return sides.isKept(each) ? Space::HostDevice : Space::Device; });
  if (sides.isKept(id) || !sides.suitsHost(id)) return fixes;
  return fixes + annotate(scene, group, isDoubtful, [](FunctionId) { return Space::HostDevice; });
}

Fixes compileForHost(const Scene& scene, FunctionId id) {
  const Group group(scene, id, /*toDevice=*/false);
  if (!group.isPossible) return {};
  return annotate(scene, group, group.isDoubtful(), [](FunctionId) { return Space::HostDevice; });
}

}  // namespace cudals
