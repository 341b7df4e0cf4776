#pragma once

#include <vector>

#include <llvm/ADT/StringRef.h>

#include "analysis/build/settings.h"

namespace cudals {

/// Finds CUDA's headers beside `compiler`, through the environment or PATH, or in the usual places. Runs nothing.
Toolkit findToolkit(llvm::StringRef compiler);

/// What the toolkit's nvcc compiles for when the command names no target.
Architecture defaultArchitecture(const Toolkit& toolkit);

/// The oldest target that the toolkit's nvcc accepts.
Architecture oldestArchitecture(const Toolkit& toolkit);

/// A target that has every feature which is not bound to one chip.
Architecture guessedArchitecture(const Toolkit& toolkit);

}  // namespace cudals
