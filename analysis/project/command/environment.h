// What nvcc and the host compiler take from the environment. It goes into the settings, and so into the cache's keys.
#pragma once

#include "analysis/project/command/command.h"

namespace cudals {

/// Gives an nvcc command the flags of nvcc's own variables.
void addFlagsOfEnvironment(Command& command);

/// Adds the folders of `CPATH` and its like. Relative ones start at `directory`. The toolkit must be known.
void addFoldersOfEnvironment(llvm::StringRef directory, BuildSettings& settings, Links& links);

}  // namespace cudals
