#pragma once

#include "analysis/facts/scene.h"
#include "analysis/facts/subject.h"
#include "analysis/model/report.h"

namespace cudals {

/// The hover for a name in OpenCL C.
Hover explainOpenCl(const Scene& scene, const Subject& subject);

}  // namespace cudals
