#include "analysis/rules/hazards/hazards.h"

namespace cudals {
namespace {

using Kind = Origin::Kind;

llvm::StringRef adviceFor(const Origin& origin, const Handover& launch) {
  if (origin.kind == Kind::Symbol)
    return "name the variable in the kernel, or get its address with cudaGetSymbolAddress";
  if (origin.kind == Kind::HostFunction) return "take the address on the device, or pass a functor";
  if (origin.kind == Kind::VirtualTable) return "construct the object on the device";
  if (launch.path.ends_with("this.")) return "capture *this, or local copies of the members";
  return "copy it to memory from cudaMalloc, or use cudaMallocManaged";
}

std::string whatPoints(const Scene& scene, const Origin& origin, const Handover& launch) {
  if (launch.path.ends_with("this.")) return "the lambda's 'this'";
  const std::string argument = quoted(scene, launch.argument, "an argument");
  if (origin.kind == Kind::VirtualTable) return "the object in " + argument;
  const llvm::StringRef path = llvm::StringRef(launch.path).rtrim('.');
  const llvm::StringRef member = path.substr(path.find_last_of(".*") + 1);
  return member.empty() ? argument : compose("'{0}' in {1}", member, argument);
}

void check(const Scene& scene, Findings& findings) {
  const auto isHosts = [](const Origin& each) { return each.kind >= Kind::Stack && each.kind <= Kind::Symbol; };
  for (const PointerTrail& trail : trailsTo(scene, Demand::Kind::KernelAccess, isHosts)) {
    if (mayBePinned(scene, trail.origin)) continue;
    const auto& [launcher, launch] =
        *llvm::find_if(trail.calls, [](const auto& each) { return each.second->isLaunch; });
    noteTrail(scene, trail,
              findings.warning(std::nullopt, {launch->call, launcher},
                               compose("{0} refers to {1}, which {2} cannot reach on the device; {3}",
                                       whatPoints(scene, trail.origin, *launch), describeTarget(trail.origin),
                                       scene.title(launch->callee), adviceFor(trail.origin, *launch))));
  }
}

const RegisteredRule rule({
    .id = "host-memory-in-kernel",
    .summary = "A kernel uses a pointer that is valid only on the host.",
    .explanation = "The device cannot reach the host's stack, globals, `malloc`, `new` or a `std::vector`, be it "
                   "through an argument, a reference, a struct's member or a lambda's `this`. "
                   "The same holds for the virtual table of an object that the host has built, and for the address of "
                   "a function or a `__device__` variable that the host has taken. "
                   "Managed, pinned and registered memory are fine. On systems with HMM or ATS the device does reach "
                   "ordinary host memory; turn the rule off for them.",
    .wrong = R"cu(
__global__ void count(int* total) { atomicAdd(total, 1); }
void run() {
  int total = 0;
  count<<<1, 64>>>(&total);
}
)cu",
    .right = R"cu(
__global__ void count(int* total) { atomicAdd(total, 1); }
void run() {
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  count<<<1, 64>>>(total);
}
)cu",

    .isHazard = true,
    .check = check,
});

}  // namespace
}  // namespace cudals
