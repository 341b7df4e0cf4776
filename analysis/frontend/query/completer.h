#pragma once

#include <string>

#include "analysis/frontend/live_unit.h"
#include "analysis/model/completion.h"
#include "analysis/model/report.h"
#include "analysis/project/settings.h"

namespace cudals {

/// Gives either candidates or signatures, for a place in one of `texts`. Where the live unit cannot tell, the unit is
/// parsed apart from it, up to that place and without the other bodies.
Completion completeAt(const Job& job, LiveUnit& unit, const Texts& texts, const Cursor& cursor,
                      llvm::function_ref<void()> beforeFullParse);

}  // namespace cudals
