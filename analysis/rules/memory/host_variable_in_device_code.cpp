#include <array>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

Fixes fixesFor(const Scene& scene, const VariableUse& use) {
  const Variable& variable = scene.variable(use.variable);
  const std::string name = scene.names.variableName(use.variable);
  if (variable.isConst && variable.isScalar && variable.initialization == Initialization::Constant) {
    const std::optional<Range> range = scene.places.writtenRange(use.spot);
    const llvm::StringRef before = range ? scene.places.textOf(range->file).take_front(range->begin).rtrim() : "&";
    if (!before.ends_with("(") && !before.ends_with(",")) return {};
    return FixBuilder(scene)
        .insertBefore(use.spot, "decltype(" + name + "){")
        .insertAfter(use.spot, "}")
        .offer(compose("Pass a copy of '{0}'", name), FixSafety::NeedsReview);
  }
  if (variable.storage != Storage::Namespace || !variable.isDefined ||
      variable.initialization == Initialization::Dynamic || variable.isThreadLocal || variable.isReference ||
      variable.isEmptyClass || (variable.isInline && variable.isExternallyVisible)) {
    return {};
  }
  bool hostUsesIt = false;
  scene.eachVariableUse([&](FunctionId, const Function& user, const VariableUse& other) {
    hostUsesIt |= other.variable == use.variable && runsOnHost(user.space) && !other.isFolded;
  });
  if (hostUsesIt && variable.isConst) return {};
  const llvm::StringRef memory = spelling(hostUsesIt ? Memory::Managed : Memory::Global);
  return FixBuilder(scene)
      .prependTo(scene.syntax.variableDeclarations(use.variable), memory.str() + " ")
      .offer(compose("Make '{0}' {1}", name, memory), FixSafety::NeedsReview);
}

std::string messageFor(const Scene& scene, FunctionId user, const VariableUse& use) {
  const Variable& variable = scene.variable(use.variable);
  const char* pattern = "'{0}' lives on the host, but is used in {1}, which is compiled for the device";
  if (variable.isConst && variable.initialization == Initialization::Dynamic) {
    pattern = "'{0}' is initialised at run time on the host, so {1} cannot read it on the device";
  } else if (variable.isConst && variable.initialization == Initialization::Constant) {
    pattern = use.access == Access::Read
                  ? "the constant array '{0}' lives on the host, so {1} cannot read its elements at run time"
                  : "the constant '{0}' has no address on the device, so {1} can read it, but not refer to it";
  }
  return compose(pattern, scene.names.variableName(use.variable), scene.title(user));
}

void check(const Scene& scene, Findings& findings) {
  constexpr std::array warnings = {warning::hostVariableRead, warning::hostVariableWritten,
                                   warning::hostVariableAddress};
  scene.eachVariableUse([&](FunctionId id, const Function& user, const VariableUse& use) {
    if (!isDeviceCode(user) || user.isPattern || !scene.needsHostVariable(use)) return;
    const Variable& variable = scene.variable(use.variable);
    const bool isError = scene.reach.isEmitted(id);
    if ((user.isInitializer && use.access != Access::Address) || (!isError && (variable.isConst || !scene.isComplete)))
      return;
    const std::string message = messageFor(scene, id, use);
    Draft& draft = isError
                       ? findings.error({use.spot, id}, message)
                       : findings.warning(warnings.at(static_cast<std::size_t>(use.access)), {use.spot, id}, message);
    draft.note(variable.spot, "it is declared here without a memory space").fix([use](const Scene& scene) {
      return fixesFor(scene, use);
    });
  });
}

const RegisteredRule rule({
    .id = "host-variable-in-device-code",
    .summary = "Device code uses a variable that lives on the host.",
    .explanation =
        "A global or static variable without a memory space has no copy on the device. The value of a constant can be "
        "read there, but not its address: that rules out binding it to a reference, and indexing a constant array at "
        "run time. Pass the value as an argument, or give the variable a memory space.",
    .wrong = R"cu(
float gravity = 9.81f;
__global__ void fall(float* speed) { *speed += gravity; }
)cu",
    .right = R"cu(
__device__ float gravity = 9.81f;
__global__ void fall(float* speed) { *speed += gravity; }
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
