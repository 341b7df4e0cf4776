#pragma once

#include <optional>
#include <string>

#include "analysis/fixes/editing.h"

namespace cudals {

/// What device code can use in place of a host-only part of the standard library, as in `cuda::std::swap`.
std::optional<std::string> deviceEquivalent(const Scene& scene, FunctionId callee);

Fixes useDeviceEquivalent(const Scene& scene, FunctionId caller, const Call& use, const CallShape& call);

}  // namespace cudals
