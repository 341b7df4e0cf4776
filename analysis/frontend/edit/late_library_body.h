#pragma once

#include "analysis/frontend/parse/compilation.h"

namespace cudals {

/// Parses the body of a library's function that has been put aside. The unit must have been parsed to its end.
void parseLibraryBody(const clang::FunctionDecl& definition, Compilation& compilation);

}  // namespace cudals
