#pragma once

#include "analysis/facts/reach.h"
#include "analysis/frontend/collect/collector.h"

namespace cudals {

/// Fills in the program's `errors` and `unread` from Clang's log, as far as they hold for the code that `reach` finds.
/// Until the unit `isComplete`, lost bodies may yet be recovered.
void collectErrors(Compilation& compilation, Collector& collector, const Reach& reach, bool isComplete);

}  // namespace cudals
