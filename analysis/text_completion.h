// Completions and signatures that follow from the text before the cursor, with no parse.
#pragma once

#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>

#include "analysis/completion.h"
#include "analysis/frontend/live_unit.h"

namespace cudals {

/// Between `<<<` and `>>>`.
std::optional<Completion> launchSignature(llvm::StringRef before);

/// Among the arguments of a macro.
std::optional<Completion> macroSignature(llvm::StringRef before, const LiveUnit& unit);

/// Inside the name in an `#include` of `file`.
std::optional<Completion> headerNames(llvm::StringRef before, const std::string& file, const LiveUnit& unit);

}  // namespace cudals
