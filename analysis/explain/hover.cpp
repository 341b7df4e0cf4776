#include "analysis/explain/hover.h"

#include <array>

#include "analysis/base/text.h"
#include "analysis/explain/built_ins.h"
#include "analysis/explain/open_cl.h"
#include "analysis/facts/pointer_trails.h"

namespace cudals {
namespace {

std::string sideOf(Space space) {
  constexpr std::array sides = {"the host", "the device", "both the host and the device", "the device",
                                "whichever side calls it"};
  return sides.at(static_cast<std::size_t>(space));
}

std::string whereItRuns(const Scene& scene, const Function& function) {
  if (function.space == Space::Kernel)
    return "A kernel: it runs on the device and is launched with `<<<...>>>`, as `__global__` is written.";
  const std::string where = compose("Runs on {0}{1}", sideOf(function.space),
                                    function.space == Space::Host || function.space == Space::Device ? " only" : "");
  switch (function.reason) {
    case SpaceReason::Written:
      return compose("{0}, as `{1}` is written.", where, spelling(function.space));
    case SpaceReason::Merged:
      return where + ", as nvcc merges a `__device__` declaration with one that has no annotation.";
    case SpaceReason::Inferred:
      return where + ": the space of an implicit or defaulted member is inferred.";
    case SpaceReason::Lambda:
      return where + ": a lambda without an annotation takes the space of the code around it.";
    case SpaceReason::Builtin:
      return where + ": nvcc has it built in.";
    case SpaceReason::Default:
      break;
  }
  if (!function.isConstexpr) return where + ", the default for a function without an annotation.";
  return scene.settings().relaxedConstexpr
             ? "Runs on the host by default, and on the device too: it is `constexpr`, and the build has "
               "`--expt-relaxed-constexpr`."
             : where + ", the default for a function without an annotation, even a `constexpr` one.";
}

std::string hereIs(const Scene& scene, FunctionId within) {
  const Function& function = scene.function(within);
  return compose("{0} runs on {1}", function.isLambda ? "this lambda" : "`" + scene.name(within) + "`",
                 sideOf(function.space));
}

std::string whetherCallable(const Scene& scene, FunctionId callee, FunctionId within) {
  const Function& caller = scene.function(within);
  if (scene.function(callee).space == Space::Kernel) {
    if (!isDeviceCode(caller) || scene.settings().relocatable) return "It can be launched from here.";
    return compose("It cannot be launched from here without `-rdc=true`: {0}.", hereIs(scene, within));
  }
  const bool failsOnDevice = isDeviceCode(caller) && !scene.isCallableOnDevice(callee);
  const bool failsOnHost =
      runsOnHost(caller.space) && caller.space != Space::Inferred && !scene.isCallableOnHost(callee);
  if (!failsOnDevice && !failsOnHost) return "It can be called from here.";
  if (caller.space != Space::HostDevice) return compose("It cannot be called from here: {0}.", hereIs(scene, within));
  return compose("It can be called from here only under `{0} __CUDA_ARCH__`: {1}.", failsOnHost ? "#ifdef" : "#ifndef",
                 hereIs(scene, within));
}

constexpr std::size_t mostListed = 4;

/// The function itself, or those that are instantiated from it.
std::vector<FunctionId> instancesOf(const Scene& scene, FunctionId id) {
  if (!scene.function(id).isPattern) return {id};
  std::vector<FunctionId> instances;
  llvm::copy_if(scene.reach.liveInUserCode(), std::back_inserter(instances),
                [&](FunctionId each) { return scene.function(each).pattern == id; });
  return instances;
}

std::string chain(const Scene& scene, llvm::ArrayRef<FunctionId> functions) {
  std::vector<std::string> names;
  for (const FunctionId& each : functions) {
    const bool isShown = scene.function(each).inUserCode || &each == &functions.front() || &each == &functions.back();
    if (isShown || names.back() != "…") names.push_back(isShown ? "`" + scene.name(each) + "`" : "…");
  }
  return llvm::join(names, " → ");
}

std::string resourcesOf(const Scene& scene, FunctionId kernel) {
  const KernelLimits& limits = scene.function(kernel).details.limits;
  std::string text = compose("{0} bytes of parameters", limits.parameterBytes);
  if (scene.function(kernel).isDefined)
    text = compose("{0} bytes of static shared memory, {1}", scene.bytesOf(scene.sharedVariablesOf(kernel)), text);
  if (!limits.launchBounds.empty())
    text += compose(", launch bounds of {0} threads in a block", limits.launchBounds[0]);
  if (limits.launchBounds.size() > 1)
    text += compose(" and at least {0} blocks on a multiprocessor", limits.launchBounds[1]);
  return compose("`{0}` has {1}.", scene.name(kernel), text);
}

void explainFunction(const Scene& scene, const Subject& subject, FunctionId id, Hover& hover) {
  const Function& function = scene.function(id);
  hover.paragraphs.push_back(whereItRuns(scene, function));
  if (subject.within && subject.isUse) hover.paragraphs.push_back(whetherCallable(scene, id, *subject.within));
  if (!isDeviceCode(function) || !scene.reach.isLive(id)) return;
  if (function.inUserCode && function.space == Space::Kernel) {
    const std::vector<FunctionId> kernels = instancesOf(scene, id);
    for (const FunctionId kernel : llvm::ArrayRef(kernels).take_front(mostListed))
      hover.paragraphs.push_back(resourcesOf(scene, kernel));
  } else if (function.inUserCode) {
    hover.paragraphs.push_back(whoReaches(scene, id));
  }
  if (const std::vector<FunctionId> cycle = scene.recursionFrom(id); !cycle.empty()) {
    hover.paragraphs.push_back(
        compose("Its stack size on the device is unknown, because of the recursion {0}.", chain(scene, cycle)));
  }
}

std::string whereItLives(const Variable& variable) {
  switch (variable.memory) {
    case Memory::Global:
      return "Lives in the device's global memory, as `__device__` is written.";
    case Memory::Constant:
      return "Lives in the device's constant memory, as `__constant__` is written.";
    case Memory::Shared:
      return "Lives in shared memory, one copy for each block, as `__shared__` is written.";
    case Memory::Managed:
      return "Lives in managed memory, which both the host and the device reach, as `__managed__` is written.";
    case Memory::Builtin:
      return "Built in: it exists only on the device.";
    case Memory::Host:
      break;
  }
  return variable.isInDeviceFunction ? "A static local: it lives on the side that its function runs on."
                                     : "Lives in host memory, the default for a variable without a memory space.";
}

std::string whereItPoints(const Scene& scene, Spot name, FunctionId within) {
  for (const auto& [spot, pointer] : soundFlowOf(scene, within, /*onDevice=*/false).readings) {
    const llvm::StringRef target = spot == name ? describeTarget(resolved(scene, pointer)) : "";
    if (!target.empty()) return compose("Here it points to {0}.", target);
  }
  return {};
}

std::string whetherUsable(const Scene& scene, const Variable& variable, FunctionId within) {
  const Function& user = scene.function(within);
  if (variable.memory == Memory::Host && !variable.isInDeviceFunction && isDeviceCode(user)) {
    if (variable.isConst && variable.initialization == Initialization::Constant) {
      return "Its constant value can be used from here, but not its address.";
    }
    return compose("It cannot be used from here: {0}.", hereIs(scene, within));
  }
  if (variable.memory == Memory::Host || variable.memory == Memory::Managed || !runsOnHost(user.space))
    return "It can be used from here.";
  if (user.space != Space::Host)
    return compose("It can be used from here only under `#ifdef __CUDA_ARCH__`: {0}.", hereIs(scene, within));
  const bool isSymbol = variable.memory == Memory::Global || variable.memory == Memory::Constant;
  return compose(isSymbol ? "From here it can only be passed to the runtime, as to `cudaMemcpyToSymbol` and "
                            "`cudaMemcpyFromSymbol`: {0}."
                          : "It cannot be used from here: {0}.",
                 hereIs(scene, within));
}

}  // namespace

std::string whoReaches(const Scene& scene, FunctionId id) {
  const std::vector<std::vector<FunctionId>> ways = scene.reach.waysTo(instancesOf(scene, id));
  if (ways.empty()) return scene.isComplete ? "No kernel of this unit reaches it." : "";
  const auto chains =
      llvm::map_range(llvm::ArrayRef(ways).take_front(mostListed), [&](const auto& way) { return chain(scene, way); });
  return compose("Reached from {0}: {1}{2}.", ways.size() == 1 ? "1 kernel" : compose("{0} kernels", ways.size()),
                 llvm::join(chains, "; "), ways.size() > mostListed ? "; …" : "");
}

Hover explainSubject(const Scene& scene, const Subject& subject) {
  if (scene.settings().isOpenCl) return explainOpenCl(scene, subject);
  Hover hover{subject.range, subject.declaration};
  const bool isUsers =
      subject.isLocal || subject.isMember || (subject.function && scene.function(*subject.function).inUserCode);
  if (!isUsers) hover.paragraphs.push_back(aboutBuiltIn(subject.name).str());
  llvm::StringRef specifiers;
  if (subject.variable) {
    const Variable& variable = scene.variable(*subject.variable);
    specifiers = spelling(variable.memory);
    hover.paragraphs.push_back(whereItLives(variable));
    if (subject.within && subject.isUse) hover.paragraphs.push_back(whetherUsable(scene, variable, *subject.within));
  } else if (subject.isLocal && subject.within) {
    const Space space = scene.function(*subject.within).space;
    hover.paragraphs.push_back(compose("A local variable{0}: {1}.", runsOnHost(space) ? "" : ", one for each thread",
                                       hereIs(scene, *subject.within)));
  } else if (subject.isMember) {
    hover.paragraphs.emplace_back("A data member: it lives wherever its object does.");
  }
  if (subject.pointer.isValid() && subject.within && runsOnHost(scene.function(*subject.within).space))
    hover.paragraphs.push_back(whereItPoints(scene, subject.pointer, *subject.within));
  if (subject.function) {
    const Function& function = scene.function(*subject.function);
    if (function.reason == SpaceReason::Written && !subject.isLocal && !subject.variable)
      specifiers = spelling(function.space);
    explainFunction(scene, subject, *subject.function, hover);
  }
  std::erase(hover.paragraphs, "");
  if (!specifiers.empty()) hover.declaration.insert(subject.specifierOffset, specifiers.str() + " ");
  return hover;
}

}  // namespace cudals
