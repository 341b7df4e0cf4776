#include "analysis/facts/reach.h"

#include <llvm/ADT/SetVector.h>

namespace cudals {
namespace {

bool emitsCallee(const Call& call) {
  return call.kind != CallKind::Definition && !call.isVirtual && !call.when.constant;
}

bool runsInCaller(const Program& program, const Call& call) {
  const Function& callee = program.functions[call.callee];
  return emitsCallee(call) && !call.when.dead && callee.space != Space::Kernel &&
         (runsOnDevice(callee.space) || callee.isConstexpr);
}

}  // namespace

Reach::Reach(const Program& program, llvm::function_ref<void(FunctionId)> collect) : program_(program) {
  findLive(collect);
  findEmitted();
  findKernelCode();
  for (const FunctionId id : live_) {
    const Function& function = program_.functions[id];
    if (function.space != Space::Inferred && !function.isPattern) inferSpaces(id, function.space);
  }
}

void Reach::findLive(llvm::function_ref<void(FunctionId)> collect) {
  const auto visit = [&](FunctionId id, Step use) {
    if (id >= states_.size()) states_.resize(program_.functions.size());
    State& state = states_[id];
    state.named |= use.call != nullptr && use.call->kind != CallKind::Definition;
    if (std::exchange(state.live, true)) return;
    state.firstUse = use;
    state.order = live_.size();
    live_.push_back(id);
  };
  for (const FunctionId id : program_.declared) visit(id, {});
  for (std::size_t next = 0; next != live_.size();) {
    const FunctionId id = live_[next++];
    const Function& function = program_.functions[id];
    if (function.needsCollecting) collect(id);
    if (function.inUserCode) liveInUserCode_.push_back(id);
    if (function.isExamined) liveExamined_.push_back(id);
    if (function.space == Space::Kernel && !function.isPattern) kernels_.push_back(id);
    for (const Call& call : function.calls) {
      // What a template names is not instantiated before the template is.
      if (!function.isPattern || call.kind == CallKind::Definition) visit(call.callee, {id, &call});
    }
  }
  states_.resize(program_.functions.size());
  for (const FunctionId id : live_) {
    if (const auto pattern = program_.functions[id].pattern) states_[*pattern].instantiated = true;
  }
}

void Reach::findEmitted() {
  std::vector<FunctionId> pending;
  for (const FunctionId id : live_) {
    if (program_.functions[id].isAlwaysEmitted) pending.push_back(id);
  }
  for (const FunctionId id : pending) states_[id].emitted = true;
  while (!pending.empty()) {
    const Function& function = program_.functions[pending.back()];
    pending.pop_back();
    for (const Call& call : function.calls) {
      if (emitsCallee(call) && !std::exchange(states_[call.callee].emitted, true)) pending.push_back(call.callee);
    }
  }
}

void Reach::findKernelCode() {
  std::vector<FunctionId> queue = kernels_;
  for (const FunctionId id : queue) states_[id].inKernel = true;
  for (std::size_t next = 0; next != queue.size();) {
    const FunctionId id = queue[next++];
    for (const Call& call : program_.functions[id].calls) {
      if (!runsInCaller(program_, call) || std::exchange(states_[call.callee].inKernel, true)) continue;
      states_[call.callee].fromKernel = {id, &call};
      queue.push_back(call.callee);
    }
  }
}

llvm::DenseSet<FunctionId> Reach::readForHost() const {
  std::vector<FunctionId> pending = program_.declared;
  llvm::DenseSet<FunctionId> read(llvm::from_range, pending);
  while (!pending.empty()) {
    const Function& function = program_.functions[pending.back()];
    pending.pop_back();
    if (function.isPattern || !runsOnHost(function.space)) continue;
    for (const Call& call : function.calls) {
      if (runsOnHost(program_.functions[call.callee].space) && read.insert(call.callee).second)
        pending.push_back(call.callee);
    }
  }
  return read;
}

void Reach::inferSpaces(FunctionId caller, Space space) {
  for (const Call& call : program_.functions[caller].calls) {
    if (call.kind == CallKind::Definition || program_.functions[call.callee].space != Space::Inferred) continue;
    State& state = states_[call.callee];
    const bool news = (runsOnHost(space) && !state.calledOnHost) || (runsOnDevice(space) && !state.calledOnDevice);
    state.calledOnHost |= runsOnHost(space);
    state.calledOnDevice |= runsOnDevice(space);
    if (news) inferSpaces(call.callee, space);
  }
}

Space Reach::spaceOf(FunctionId id) const {
  const Space space = program_.functions[id].space;
  if (space != Space::Inferred || !isLive(id)) return space;
  const State& state = states_[id];
  if (state.calledOnDevice) return state.calledOnHost ? Space::HostDevice : Space::Device;
  return state.calledOnHost ? Space::Host : Space::Inferred;
}

std::vector<Step> Reach::pathTo(FunctionId id) const {
  std::vector<Step> path;
  if (!isLive(id)) return path;
  for (const auto parent : {&State::fromKernel, &State::firstUse}) {
    for (; (states_[id].*parent).call != nullptr; id = path.back().caller) path.push_back(states_[id].*parent);
  }
  return path;
}

std::vector<std::vector<FunctionId>> Reach::waysTo(llvm::ArrayRef<FunctionId> functions) const {
  llvm::DenseMap<FunctionId, llvm::SmallVector<FunctionId, 2>> callers;
  for (const FunctionId id : live_) {
    for (const Call& call : program_.functions[id].calls) {
      if (isInKernel(id) && runsInCaller(program_, call)) callers[call.callee].push_back(id);
    }
  }
  std::vector<FunctionId> queue = functions;
  llvm::DenseMap<FunctionId, FunctionId> next;
  for (const FunctionId id : queue) next[id] = id;
  std::vector<std::vector<FunctionId>> ways;
  for (std::size_t i = 0; i != queue.size();) {
    const FunctionId id = queue[i++];
    for (const FunctionId caller : callers.lookup(id)) {
      if (next.try_emplace(caller, id).second) queue.push_back(caller);
    }
    if (program_.functions[id].space != Space::Kernel) continue;
    std::vector<FunctionId>& way = ways.emplace_back(1, id);
    while (next[way.back()] != way.back()) way.push_back(next[way.back()]);
  }
  return ways;
}

std::vector<FunctionId> Reach::closureOf(FunctionId kernel) const {
  llvm::SetVector<FunctionId, std::vector<FunctionId>> closure;
  closure.insert(kernel);
  for (std::size_t next = 0; next != closure.size();) {
    for (const Call& call : program_.functions[closure[next++]].calls) {
      if (runsInCaller(program_, call)) closure.insert(call.callee);
    }
  }
  return closure.takeVector();
}

}  // namespace cudals
