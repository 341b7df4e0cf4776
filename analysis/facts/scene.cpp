#include "analysis/facts/scene.h"

#include <array>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"

namespace cudals {

std::string Scene::title(FunctionId id) const {
  const Function& titled = function(id);
  if (titled.isLambda) return "a lambda";
  if (titled.isInitializer) return compose("the initialiser of '{0}'", name(id));
  return compose(titled.space == Space::Kernel ? "kernel '{0}'" : "'{0}'", name(id));
}

bool Scene::isInWorkspace(const std::string& file) const {
  const auto holds = [&](const std::string& folder) { return isInside(file, folder); };
  return llvm::any_of(job.workspaceFolders, holds) && llvm::none_of(settings().toolkit.includeFolders, holds);
}

bool Scene::isInWorkspace(Spot spot) const {
  const std::optional<Range> range = places.locate(spot);
  return range && places.isInUserCode(spot) && isInWorkspace(range->file);
}

void Scene::eachFunction(llvm::function_ref<void(FunctionId, const Function&)> visit) const {
  for (const FunctionId id : coversLibraries ? reach.liveExamined() : reach.liveInUserCode()) visit(id, function(id));
}

void Scene::eachConstruct(llvm::function_ref<void(FunctionId, const Function&, const Construct&)> visit) const {
  eachFunction([&](FunctionId id, const Function& owner) {
    for (const Construct& construct : owner.details.constructs) visit(id, owner, construct);
  });
}

void Scene::eachVariableUse(llvm::function_ref<void(FunctionId, const Function&, const VariableUse&)> visit) const {
  eachFunction([&](FunctionId id, const Function& user) {
    for (const VariableUse& use : user.details.variableUses) visit(id, user, use);
  });
}

void Scene::eachVariable(llvm::function_ref<void(VariableId, const Variable&, std::optional<FunctionId>)> visit) const {
  for (const VariableId id : program.globals) visit(id, variable(id), std::nullopt);
  eachFunction([&](FunctionId owner, const Function& declaring) {
    for (const VariableId id : declaring.details.variables) visit(id, variable(id), owner);
  });
}

bool Scene::needsHostVariable(const VariableUse& use) const {
  const Variable& used = variable(use.variable);
  if (used.memory != Memory::Host || used.isInDeviceFunction || used.isPattern || use.isFolded || use.when.constant)
    return false;
  if (used.isReference && used.initialization == Initialization::Constant) return false;
  return (!used.isEmptyClass || use.access != Access::Read) && (!used.isConst || !use.when.dead);
}

bool Scene::isCalledFromMain(FunctionId callee) const {
  llvm::SetVector<FunctionId> reached;
  for (const FunctionId id : program.declared) {
    if (function(id).isMain) reached.insert(id);
  }
  for (std::size_t next = 0; next != reached.size();) {
    for (const Call& call : function(reached[next++]).calls) {
      if (call.runsCallee() && !call.when.constant && runsOnHost(function(call.callee).space))
        reached.insert(call.callee);
    }
  }
  return reached.contains(callee);
}

std::vector<VariableId> Scene::sharedVariablesOf(FunctionId kernel) const {
  llvm::SetVector<VariableId, std::vector<VariableId>> read;
  for (const FunctionId id : reach.closureOf(kernel)) {
    for (const VariableUse& use : function(id).details.variableUses) {
      const Variable& used = variable(use.variable);
      if (used.memory == Memory::Shared && used.isDefined && use.access != Access::Write && !use.when.dead)
        read.insert(use.variable);
    }
  }
  return read.takeVector();
}

std::uint64_t Scene::bytesOf(llvm::ArrayRef<VariableId> variables) const {
  return llvm::sum_of(llvm::map_range(variables, [&](VariableId id) { return variable(id).bytes; }), std::uint64_t{0});
}

std::vector<FunctionId> Scene::recursionFrom(FunctionId start) const {
  struct Frame {
    FunctionId id;
    std::size_t nextCall;
  };
  std::vector<Frame> stack = {{start, 0}};
  llvm::DenseSet<FunctionId> seen = {start};
  llvm::DenseSet<FunctionId> open = {start};
  while (!stack.empty()) {
    const std::vector<Call>& calls = function(stack.back().id).calls;
    if (stack.back().nextCall == calls.size()) {
      open.erase(stack.back().id);
      stack.pop_back();
      continue;
    }
    const Call& call = calls[stack.back().nextCall++];
    const Function& callee = function(call.callee);
    if (!call.isRun() || !runsOnDevice(callee.space) || !callee.inUserCode || !reach.isLive(call.callee)) {
      continue;
    }
    if (open.contains(call.callee)) {
      std::vector<FunctionId> cycle;
      for (const Frame& frame : stack) {
        if (frame.id == call.callee || !cycle.empty()) cycle.push_back(frame.id);
      }
      cycle.push_back(call.callee);
      return cycle;
    }
    if (seen.insert(call.callee).second) {
      open.insert(call.callee);
      stack.push_back({call.callee, 0});
    }
  }
  return {};
}

std::vector<Architecture> Scene::chips() const {
  if (settings().stopsAtPtx || settings().assemblesPartly) return {};
  const auto named = settings().chips.find(target());
  return named != settings().chips.end() ? named->second : std::vector{target()};
}

llvm::StringRef spelling(Space space) {
  constexpr std::array spellings = {"__host__", "__device__", "__host__ __device__", "__global__", ""};
  return spellings.at(static_cast<std::size_t>(space));
}

llvm::StringRef spelling(Memory memory) {
  constexpr std::array spellings = {"", "__device__", "__constant__", "__shared__", "__managed__", ""};
  return spellings.at(static_cast<std::size_t>(memory));
}

}  // namespace cudals
