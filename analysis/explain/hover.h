#pragma once

#include "analysis/facts/scene.h"
#include "analysis/report.h"

namespace cudals {

/// Says where the subject runs or lives, why, and whether the code around the cursor can use it.
Hover explainSubject(const Scene& scene, const Subject& subject);

}  // namespace cudals
