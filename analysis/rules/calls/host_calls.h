// What the two rules about calls of host functions share.
#pragma once

#include "analysis/rules/rule.h"

namespace cudals {

/// Reports the calls of host functions from code whose space is `__host__ __device__`, or from the rest of the
/// device's.
void checkHostCalls(const Scene& scene, Findings& findings, bool fromHostDevice);

}  // namespace cudals
