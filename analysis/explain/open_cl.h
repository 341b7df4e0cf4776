#pragma once

#include "analysis/facts/scene.h"
#include "analysis/report.h"

namespace cudals {

/// The hover for a name in OpenCL C.
Hover explainOpenCl(const Scene& scene, const Subject& subject);

}  // namespace cudals
