#include "analysis/rules/calls/host_calls.h"

#include "analysis/fixes/casts.h"
#include "analysis/fixes/change_space.h"
#include "analysis/fixes/device_equivalents.h"

namespace cudals {
namespace {

/// A call of a host function. `written` is the call in the caller's text, which may lead to it through implicit
/// members.
struct HostCall {
  FunctionId caller;
  Call written;
  Call actual;
};

std::string howItIsUsed(CallKind kind) {
  switch (kind) {
    case CallKind::Conversion:
      return "this conversion calls it";
    case CallKind::Construction:
      return "building this object calls it";
    case CallKind::Destruction:
      return "the end of this object's life calls it";
    default:
      return "";
  }
}

std::optional<std::string> overloadMessage(const Scene& scene, const HostCall& call) {
  if (call.written.kind != CallKind::Written || !scene.function(call.caller).inUserCode) return std::nullopt;
  const std::optional<CallShape> shape = scene.syntax.callAt(call.caller, call.written.spot);
  if (!shape) return std::nullopt;
  std::vector<std::string> available;
  for (const Overload& overload : shape->overloads) {
    const bool isWide = llvm::any_of(overload.parameters, [](const ValueType& type) { return type.bits > 64; });
    if (isAvailable(overload, Space::Device) && !isWide) available.push_back("'" + overload.signature + "'");
  }
  if (available.empty()) return std::nullopt;
  const auto types = llvm::map_range(shape->arguments, [](const Argument& argument) { return argument.type.spelling; });
  return compose("the argument types ({0}) select the host-only '{1}'; the device has {2}", llvm::join(types, ", "),
                 scene.name(call.actual.callee), listed(available));
}

std::string messageFor(const Scene& scene, const HostCall& call, bool fromHostDevice) {
  if (auto message = overloadMessage(scene, call)) return *message;
  const FunctionId callee = call.actual.callee;
  const Function& caller = scene.function(call.caller);
  std::string message = compose("{0} runs only on the host, but ", scene.title(callee));
  const std::string implicitUse = howItIsUsed(call.written.kind);
  const std::string where = fromHostDevice
                                ? compose("{0}, which is compiled for the device too", scene.title(call.caller))
                                : compose("{0}{1}", scene.title(call.caller),
                                          caller.space == Space::Kernel ? "" : ", which runs on the device");
  if (call.written.kind == CallKind::Address) {
    message += "its address is taken in " + where;
  } else {
    message += (implicitUse.empty() ? "is called" : implicitUse) + " in " + where;
  }
  if (const auto equivalent = deviceEquivalent(scene, callee))
    message += compose("; the device has '{0}'", *equivalent);
  if (scene.function(callee).isConstexpr && !scene.function(callee).isLambda) {
    message += " (constexpr does not imply __device__ without --expt-relaxed-constexpr)";
  }
  return message;
}

Fixes fixesFor(const Scene& scene, const HostCall& call) {
  // Through an implicit member, one fix has to cover all that the member calls.
  Fixes annotations = compileForDevice(scene, call.written.callee);
  const std::optional<CallShape> shape = scene.syntax.callAt(call.caller, call.written.spot);
  if (!shape) return annotations;
  const Function& caller = scene.function(call.caller);
  // The device's overloads are not constexpr.
  const Fixes casts = call.written.when.constant ? Fixes() : castToSelectOverload(scene, *shape, caller.space);
  return annotations + casts + useDeviceEquivalent(scene, call.caller, call.actual, *shape);
}

/// Then the launch is at fault, which another rule says.
bool isPassedToKernel(const Scene& scene, FunctionId lambda) {
  return llvm::any_of(scene.reach.kernels(), [&](FunctionId kernel) {
    return llvm::any_of(scene.function(kernel).details.constructs,
                        [&](const Construct& each) { return each.lambda == lambda; });
  });
}

class HostCallCheck {
 public:
  HostCallCheck(const Scene& scene, Findings& findings, bool fromHostDevice)
      : scene_(scene), findings_(findings), fromHostDevice_(fromHostDevice) {}

  void check(FunctionId id) {
    const Function& caller = scene_.function(id);
    // The library's own warnings are suppressed, and an instantiation speaks for its template.
    if (!isDeviceCode(caller) || (caller.space == Space::HostDevice && (!caller.inUserCode || caller.isUnchecked)) ||
        (caller.isPattern && scene_.reach.isInstantiated(id))) {
      return;
    }
    for (const Call& call : caller.calls) {
      const bool takesAddress = call.kind == CallKind::Address && caller.space != Space::HostDevice;
      if ((call.runsCallee() && !caller.isInitializer) || takesAddress) follow(id, call, call, caller.space);
    }
  }

 private:
  void follow(FunctionId caller, const Call& written, const Call& call, Space space) {
    const Function& callee = scene_.function(call.callee);
    if (callee.space == Space::Inferred) {
      if ((callee.isUnchecked && fromHostDevice_) || !open_.insert(call.callee).second) return;
      const bool isShared = space == Space::HostDevice || scene_.reach.spaceOf(call.callee) == Space::HostDevice;
      for (const Call& inner : callee.calls) {
        if (inner.runsCallee()) follow(caller, written, inner, isShared ? Space::HostDevice : space);
      }
      open_.erase(call.callee);
    } else if (!scene_.isCallableOnDevice(call.callee) && (space == Space::HostDevice) == fromHostDevice_) {
      report({caller, written, call});
    }
  }

  void report(const HostCall& call) {
    const Function& caller = scene_.function(call.caller);
    const Function& callee = scene_.function(call.actual.callee);
    if (callee.isConstexpr && (call.actual.when.borrowed || call.written.kind == CallKind::Address)) return;
    if (!callee.isConstexpr && call.actual.when.constant) return;
    // Only the toolkit says what the device has of the standard library.
    if (!scene_.settings().toolkit.found() && !callee.inUserCode) return;
    if ((fromHostDevice_ && !caller.inUserCode) || (callee.isLambda && isPassedToKernel(scene_, call.actual.callee)))
      return;
    // nvcc checks calls of constexpr functions as it parses, and all others as it generates code.
    const bool isChecked = !caller.isPattern && (callee.isConstexpr || scene_.reach.isEmitted(call.caller));
    const bool isInitializer = call.actual.when.borrowed && scene_.places.isInUserCode(call.actual.spot);
    const Site site{isInitializer ? call.actual.spot : call.written.spot, call.caller};
    const bool isBeingWritten = scene_.isComplete && !call.written.when.dead && scene_.places.isInOpenFile(site.spot);
    if (!isChecked && !isBeingWritten) return;

    const std::string message = messageFor(scene_, call, fromHostDevice_);
    Draft* draft = nullptr;
    if (!isChecked) {
      draft = &findings_.information(site, message + "; nvcc will say so once something uses this function");
    } else if (fromHostDevice_) {
      draft = &findings_.warning(callee.isConstexpr ? warning::constexprHostCall : warning::hostCall, site, message);
    } else {
      draft = &findings_.error(site, message);
    }
    if (call.written.callee != call.actual.callee) {
      draft->note(scene_.function(call.written.callee).spot,
                  compose("the implicit {0} calls it", scene_.title(call.written.callee)));
    }
    draft->note(callee.spot, compose("{0} is declared here without __device__", scene_.title(call.actual.callee)));
    draft->fix([call](const Scene& scene) { return fixesFor(scene, call); });
  }

  const Scene& scene_;
  Findings& findings_;
  bool fromHostDevice_;
  llvm::DenseSet<FunctionId> open_;
};

}  // namespace

void checkHostCalls(const Scene& scene, Findings& findings, bool fromHostDevice) {
  HostCallCheck check(scene, findings, fromHostDevice);
  for (const FunctionId id : fromHostDevice ? scene.reach.liveInUserCode() : scene.reach.live()) check.check(id);
}

}  // namespace cudals
