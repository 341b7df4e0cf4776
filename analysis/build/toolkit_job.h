// Units whose flags differ only in their own folders and macros share one precompiled toolkit.
#pragma once

#include <string>

#include "analysis/build/settings.h"

namespace cudals {

/// The job without all that has no bearing on cuda_runtime.h.
Job toolkitJobOf(const Job& job);

/// The macros that `toolkitJobOf` leaves out, as directives.
std::string macrosAfterToolkit(const BuildSettings& settings);

/// Whether one of the unit's include folders may have a header of its own in place of one of `headers`.
bool mayHideAnyOf(const BuildSettings& settings, llvm::ArrayRef<llvm::StringRef> headers);

}  // namespace cudals
