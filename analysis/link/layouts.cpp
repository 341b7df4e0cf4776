#include "analysis/link/layouts.h"

#include "analysis/base/text.h"

namespace cudals {
namespace {

std::optional<std::string> differenceOf(const TypeLayout& host, const TypeLayout& device) {
  if (host.bytes != device.bytes && host.bytes != 0 && device.bytes != 0)
    return compose("'{0}' has {1} bytes on the host, but {2} on the device", device.type, host.bytes, device.bytes);
  for (const auto& [member, offset] : device.offsets) {
    if (const auto other = host.offsets.find(member); other != host.offsets.end() && other->second != offset)
      return compose("in '{0}', '{1}' lies at byte {2} on the host, but at byte {3} on the device", device.type, member,
                     other->second, offset);
  }
  return std::nullopt;
}

}  // namespace

std::vector<LinkFault> layoutFaults(const Linkage& unit) {
  std::multimap<llvm::StringRef, const KernelLayout*> onHost;
  for (const KernelLayout& each : unit.layouts) {
    if (!each.onDevice) onHost.emplace(each.name, &each);
  }
  std::vector<LinkFault> faults;
  for (const KernelLayout& device : unit.layouts) {
    for (const auto& [name, host] : llvm::make_range(onHost.equal_range(device.name))) {
      // A typedef that differs changes the declaration too.
      if (!device.onDevice ||
          (host->declaration != device.declaration && (device.isInstantiation || onHost.count(name) > 1)))
        continue;
      for (const auto& [mine, theirs] : llvm::zip(host->parameters, device.parameters)) {
        if (const std::optional<std::string> difference = differenceOf(mine, theirs)) {
          faults.push_back({LinkFault::Kind::Layout, device.declaration, true, Severity::Warning,
                            *difference + ", so the kernel misreads its argument"});
          break;
        }
      }
    }
  }
  return faults;
}

}  // namespace cudals
