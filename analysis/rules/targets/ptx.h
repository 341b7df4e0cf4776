// Which targets have the common PTX instructions, after the "Target ISA Notes" of the PTX manual.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "analysis/model/architecture.h"

namespace cudals {

/// The opcodes with their modifiers, as in `cp.async.cg.shared.global`.
std::vector<llvm::StringRef> instructionsOf(llvm::StringRef code);

/// What the instruction needs, as in "sm_80 or newer", if `target` lacks it.
std::optional<std::string> unmetRequirement(llvm::StringRef instruction, Architecture target);

}  // namespace cudals
