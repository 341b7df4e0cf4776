#pragma once

#include <string>

#include "analysis/build/settings.h"
#include "analysis/completion.h"
#include "analysis/report.h"

namespace cudals {

/// Parses the unit up to a place in one of `texts`, apart from the live unit and without the other bodies.
/// It gives either candidates or signatures.
Completion completeAt(const Job& job, const Texts& texts, const std::string& file, std::uint32_t offset,
                      bool wantsSignatures);

}  // namespace cudals
