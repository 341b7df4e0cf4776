#pragma once

#include "analysis/facts/scene.h"
#include "analysis/facts/subject.h"
#include "analysis/model/report.h"

namespace cudals {

/// Says where the subject runs or lives, why, and whether the code around the cursor can use it.
Hover explainSubject(const Scene& scene, const Subject& subject);

/// Which kernels run the function, and by what path.
std::string whoReaches(const Scene& scene, FunctionId id);

}  // namespace cudals
