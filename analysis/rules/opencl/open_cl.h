// What the rules about OpenCL share.
#pragma once

#include "analysis/facts/scene.h"

namespace cudals {

/// Whether the options or the other sources of the host program could give a name that is missing at `use`.
bool mayBeSupplied(const Scene& scene, const std::string& name, Spot use);

}  // namespace cudals
