// nvcc's own pragmas.
#pragma once

#include <optional>

#include <clang/Lex/Preprocessor.h>

#include "analysis/project/settings.h"

namespace cudals {

/// Pragmas that disable call checks leave `uncheckedMarker` among the tokens.
void addNvccPragmas(clang::Preprocessor& preprocessor, clang::IdentifierInfo& uncheckedMarker);

bool disablesCallChecks(llvm::StringRef pragma);

/// Each `nv_diag_*` pragma is kept as a definition of this macro, whose history a precompiled header preserves.
clang::IdentifierInfo& diagnosticPragmaLog(const clang::Preprocessor& preprocessor);

std::optional<WarningAction> pragmaActionAt(const clang::Preprocessor& preprocessor, clang::SourceLocation location,
                                            unsigned warning);

}  // namespace cudals
