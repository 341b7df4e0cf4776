#pragma once

#include <vector>

#include "analysis/model/linkage.h"

namespace cudals {

/// The kernels whose parameters a unit's passes lay out differently.
std::vector<LinkFault> layoutFaults(const Linkage& unit);

}  // namespace cudals
