#include "analysis/fixes/change_space.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include "analysis/base/text.h"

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

/// Apart from what it calls.
bool needsDevice(const Scene& scene, const Function& function) {
  const auto isOnDevice = [&](VariableId id) {
    const Variable& variable = scene.variable(id);
    return variable.memory != Memory::Host && variable.memory != Memory::Managed;
  };
  return llvm::any_of(function.details.variables, isOnDevice) ||
         llvm::any_of(function.details.variableUses, [&](const VariableUse& use) { return isOnDevice(use.variable); });
}

/// The functions that have to change together with one: what it calls, and the rest of its virtual family.
class Group {
 public:
  Group(const Scene& scene, FunctionId root, bool toDevice) : scene_(scene), toDevice_(toDevice) {
    add(root, /*isAnnotated=*/true);
    for (std::size_t next = 0; next != members.size() && isPossible;) examine(members[next++]);
  }

  FunctionSet members;
  FunctionSet annotated;
  bool isPossible = true;

 private:
  void add(FunctionId id, bool isAnnotated) {
    members.insert(id);
    if (isAnnotated && scene_.function(id).space != Space::Inferred) annotated.insert(id);
  }

  void examine(FunctionId id) {
    const Function& function = scene_.function(id);
    if (annotated.contains(id)) {
      isPossible &= function.inUserCode && (function.isDefined || function.isVirtual) && !function.isInitializer &&
                    function.space != Space::Kernel && !function.isMain &&
                    (!function.isLambda || scene_.settings().extendedLambda);
    }
    isPossible &= toDevice_ ? !needsHost(scene_, function) : !needsDevice(scene_, function);
    // Assembly is written for one side.
    isPossible &= function.details.asmStatements.empty();
    for (const Call& call : function.calls) {
      const bool isCallable = toDevice_ ? scene_.isCallableOnDevice(call.callee) : scene_.isCallableOnHost(call.callee);
      if (followsOthers(scene_, call)) {
        add(call.callee, /*isAnnotated=*/false);
      } else if (call.runsCallee() && !isCallable) {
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
      if (scene.function(id).reason == SpaceReason::Written || (mayHaveUnseenCallers(id) && suitsHost(id))) keep(id);
    }
  }

  [[nodiscard]] bool isKept(FunctionId id) const { return kept_.contains(keyOf(id)); }

  /// Whether the function and the members that it calls can be compiled for the host.
  [[nodiscard]] bool suitsHost(FunctionId root) const {
    FunctionSet closure;
    closure.insert(root);
    for (std::size_t next = 0; next != closure.size();) {
      const Function& function = scene_.function(closure[next++]);
      if (needsDevice(scene_, function)) return false;
      for (const Call& call : function.calls) {
        if (call.runsCallee() && !scene_.isCallableOnHost(call.callee)) return false;
        if (group_.members.contains(call.callee)) closure.insert(call.callee);
      }
    }
    return true;
  }

 private:
  /// The instantiations of a template share its specifiers.
  [[nodiscard]] FunctionId keyOf(FunctionId id) const { return scene_.function(id).pattern.value_or(id); }

  void keep(FunctionId id) {
    if (!written_.contains(keyOf(id)) || !kept_.insert(keyOf(id)).second) return;
    for (const FunctionId member : group_.members) {
      const Function& function = scene_.function(member);
      if (function.isVirtual && scene_.function(id).isVirtual) keep(member);
      if (keyOf(member) != keyOf(id)) continue;
      for (const Call& call : function.calls) keep(call.callee);
    }
  }

  /// Other units may include its header, and this pass leaves out the code that is for the host alone.
  [[nodiscard]] bool mayHaveUnseenCallers(FunctionId id) const {
    const std::string& unit = scene_.settings().unit;
    const llvm::StringRef text = scene_.places.textOf(unit);
    const llvm::StringRef conditional = text.substr(std::min(text.find("__CUDA_ARCH__"), text.find("NV_IS_")));
    return scene_.function(id).isConstexpr ||
           llvm::any_of(scene_.syntax.functionDeclarations(id), [&](const Declaration& declaration) {
             const std::optional<Range> name = scene_.places.locate(declaration.name);
             return !name || name->file != unit ||
                    findWord(conditional, scene_.places.textIn(*name)) != llvm::StringRef::npos;
           });
  }

  const Scene& scene_;
  const Group& group_;
  llvm::DenseSet<FunctionId> written_;
  llvm::DenseSet<FunctionId> kept_;
};

Fixes annotate(const Scene& scene, const Group& group, llvm::function_ref<Space(FunctionId)> spaceOf) {
  if (group.annotated.empty()) return {};
  FixBuilder fix(scene);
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
  Fixes fixes =
      annotate(scene, group, [&](FunctionId each) { return sides.isKept(each) ? Space::HostDevice : Space::Device; });
  if (sides.isKept(id) || !sides.suitsHost(id)) return fixes;
  return fixes + annotate(scene, group, [](FunctionId) { return Space::HostDevice; });
}

Fixes compileForHost(const Scene& scene, FunctionId id) {
  const Group group(scene, id, /*toDevice=*/false);
  return group.isPossible ? annotate(scene, group, [](FunctionId) { return Space::HostDevice; }) : Fixes();
}

}  // namespace cudals
