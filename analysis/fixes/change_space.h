// Fixes that give a function, and the helpers that it calls, another side to run on.
#pragma once

#include "analysis/fixes/editing.h"

namespace cudals {

/// Nothing if some part of the code could not be compiled for the device.
Fixes compileForDevice(const Scene& scene, FunctionId id);

/// Nothing if some part of the code could not be compiled for the host.
Fixes compileForHost(const Scene& scene, FunctionId id);

}  // namespace cudals
