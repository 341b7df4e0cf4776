#pragma once

#include "analysis/frontend/parse/compilation.h"

namespace cudals {

/// Clang gives up the whole body of an instantiation for one error. This instantiates the function again, with the
/// excused errors repaired for it alone, or else without their statements and those that use what these declare.
void instantiateAroundExcusedErrors(const clang::FunctionDecl& instantiation, Compilation& compilation);

}  // namespace cudals
