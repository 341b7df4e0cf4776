// Completions and signatures that follow from the text before the cursor, with no parse.
#pragma once

#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>

#include "analysis/frontend/live_unit.h"
#include "analysis/model/completion.h"

namespace cudals {

/// Between `<<<` and `>>>`, or among the arguments of a macro.
std::optional<Completion> signatureFromText(llvm::StringRef before, const std::string& file, const LiveUnit& unit);

/// Inside the name in an `#include` of `file`.
std::optional<Completion> headerNames(llvm::StringRef before, const std::string& file, const LiveUnit& unit);

}  // namespace cudals
