#include "analysis/facts/pointer_trails.h"

#include <set>

#include <llvm/ADT/SetVector.h>

namespace cudals {
namespace {

constexpr std::size_t mostCalls = 12;

/// The user's host functions that call the runtime or launch a kernel, and those that call these.
llvm::SetVector<FunctionId> usersOfRuntime(const Scene& scene) {
  llvm::SetVector<FunctionId> users;
  llvm::DenseMap<FunctionId, llvm::SmallVector<FunctionId, 2>> callers;
  scene.eachFunction([&](FunctionId id, const Function& function) {
    if (function.space != Space::Host || function.isPattern) return;
    for (const Call& call : function.calls) {
      const Function& callee = scene.function(call.callee);
      if (callee.managesMemory || call.kind == CallKind::Launch || (callee.isLambda && callee.space == Space::Device))
        users.insert(id);
      if (callee.inUserCode && callee.isDefined && call.runsCallee()) callers[call.callee].push_back(id);
    }
  });
  for (std::size_t next = 0; next != users.size();) users.insert_range(callers.lookup(users[next++]));
  return users;
}

class TrailFinder {
 public:
  TrailFinder(const Scene& scene, Demand::Kind kind) : scene_(scene), kind_(kind) {}

  /// Ends at the first demand that it finds.
  void start(FunctionId caller, const Handover& handover, const Origin& origin, std::vector<PointerTrail>& trails) {
    trail_ = {origin};
    if (follow(caller, handover, handover.path, /*onDevice=*/false)) {
      trails.push_back(trail_);
      seen_.clear();
    }
  }

 private:
  bool follow(FunctionId caller, const Handover& handover, const std::string& path, bool onDevice) {
    onDevice |= handover.isLaunch;
    if ((onDevice && kind_ != Demand::Kind::KernelAccess) || trail_.calls.size() == mostCalls ||
        !seen_.emplace(handover.callee, handover.parameter, path, onDevice).second)
      return false;
    trail_.calls.emplace_back(caller, &handover);
    trail_.user = handover.callee;
    // A kernel of another unit is taken to use the pointers that it asks for.
    if (handover.isLaunch && path.empty() &&
        (handover.parameter == Handover::usedAnyway || !scene_.function(handover.callee).isDefined))
      return true;
    const Flow& flow = soundFlowOf(scene_, handover.callee, onDevice);
    const auto isInArgument = [&](const Origin& each) {
      return each.kind == Origin::Kind::Parameter && each.number == handover.parameter;
    };
    // On the host, a branch may tell which kind of pointer the caller has passed.
    for (const Demand& demand : flow.demands) {
      trail_.demand = &demand;
      if (isInArgument(demand.pointer) && demand.pointer.path == path &&
          (onDevice || (demand.kind == kind_ && !demand.isConditional)))
        return true;
    }
    trail_.demand = nullptr;
    for (const Handover& next : flow.handovers) {
      llvm::StringRef rest = path;
      if (!isInArgument(next.value) || !rest.consume_front(next.value.path) ||
          (!rest.empty() && !next.value.member.empty()) || (!onDevice && next.isConditional))
        continue;
      if (follow(handover.callee, next, next.path + rest.str(), onDevice)) return true;
    }
    trail_.calls.pop_back();
    return false;
  }

  const Scene& scene_;
  Demand::Kind kind_;
  PointerTrail trail_;
  std::set<std::tuple<FunctionId, std::int64_t, std::string, bool>> seen_;
};

}  // namespace

const Flow& soundFlowOf(const Scene& scene, FunctionId id, bool onDevice) {
  static const Flow none;
  if (!onDevice && scene.job.pass.isDevice() && scene.function(id).space == Space::HostDevice) return none;
  const auto liesInIt = [&](const CompilerError& error) {
    return !error.warningNumber &&
           (error.function == id || (error.function && error.function == scene.function(id).pattern));
  };
  return scene.reach.isLive(id) && llvm::none_of(scene.program.errors, liesInIt) ? scene.flows.flowOf(id, onDevice)
                                                                                 : none;
}

bool mayBePinned(const Scene& scene, const Origin& memory) {
  const auto mayBeIt = [&](const Origin& pointer) {
    return pointer.kind < Origin::Kind::Stack || pointer.isSameObject(memory);
  };
  const auto leavesUnit = [&](const Handover& each) {
    return !each.isLaunch && !scene.function(each.callee).isDefined && resolved(scene, each.value).isSameObject(memory);
  };
  return memory.isHostMemory() && llvm::any_of(scene.reach.liveInUserCode(), [&](FunctionId id) {
           if (scene.function(id).space != Space::Host) return false;
           const Flow& flow = scene.flows.flowOf(id, /*onDevice=*/false);
           return llvm::any_of(flow.pinned, mayBeIt) || llvm::any_of(flow.handovers, leavesUnit);
         });
}

Origin resolved(const Scene& scene, Origin origin) {
  for (std::size_t depth = 0; origin.kind == Origin::Kind::Returned && depth < mostCalls; ++depth) {
    const auto callee = static_cast<FunctionId>(origin.number);
    origin = soundFlowOf(scene, callee, /*onDevice=*/false).result;
  }
  return origin;
}

std::vector<PointerTrail> trailsTo(const Scene& scene, Demand::Kind kind,
                                   llvm::function_ref<bool(const Origin&)> isWrong) {
  std::vector<PointerTrail> trails;
  TrailFinder finder(scene, kind);
  for (const FunctionId id : usersOfRuntime(scene)) {
    const Flow& flow = soundFlowOf(scene, id, /*onDevice=*/false);
    for (const Demand& demand : flow.demands) {
      // The branch may be the one that leaves the pointer null.
      if (demand.kind != kind || (demand.pointer.isOptional && demand.isConditional)) continue;
      if (const Origin origin = resolved(scene, demand.pointer); isWrong(origin))
        trails.push_back({origin, {}, id, &demand});
    }
    for (const Handover& handover : flow.handovers) {
      if (handover.value.kind == Origin::Kind::Parameter || (handover.value.isOptional && handover.isConditional))
        continue;
      if (const Origin origin = resolved(scene, handover.value); isWrong(origin))
        finder.start(id, handover, origin, trails);
    }
  }
  return trails;
}

llvm::StringRef describeTarget(const Origin& pointer) {
  using enum Origin::Kind;
  switch (pointer.kind) {
    case Stack:
      return "the host's stack";
    case Global:
      return "a variable in host memory";
    case Literal:
      return "a string in host memory";
    case Heap:
      return "the host's heap";
    case Container:
      return "a container's elements in host memory";
    case HostFunction:
      return "the host's side of a function";
    case VirtualTable:
      return "the host's virtual table";
    case Symbol:
      return "the host's stand-in for a device variable";
    case Device:
      return "device memory";
    case Managed:
      return "managed memory, which both sides reach";
    case Pinned:
      return "pinned host memory, which both sides reach";
    default:
      return "";
  }
}

}  // namespace cudals
