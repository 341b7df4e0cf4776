#pragma once

#include "analysis/frontend/parse/compilation.h"

namespace cudals {

/// Clang gives up the whole body of an instantiation for one error. If nvcc has none of the errors, this instantiates
/// the function again without their statements, and without those that use what these declare.
void instantiateAroundExcusedErrors(const clang::FunctionDecl& instantiation, Compilation& compilation);

}  // namespace cudals
