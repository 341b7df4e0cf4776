// Units whose flags differ only in their own folders and macros share one precompiled toolkit.
#pragma once

#include <string>

#include "analysis/project/settings.h"

namespace cudals {

/// The job without all that has no bearing on cuda_runtime.h.
Job toolkitJobOf(const Job& job);

/// The macros that `toolkitJobOf` leaves out, as directives.
std::string macrosAfterToolkit(const BuildSettings& settings);

/// Where the unit's include folders could have a header of their own in place of one of `headers`.
std::vector<std::string> placesThatHide(const BuildSettings& settings, llvm::ArrayRef<llvm::StringRef> headers);

}  // namespace cudals
