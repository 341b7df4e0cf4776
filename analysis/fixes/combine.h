#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>

#include "analysis/model/report.h"

namespace cudals {

/// The edits of each finding's preferred fix, if that keeps the program's meaning and collides with none before it.
std::vector<Edit> combineSafeFixes(llvm::ArrayRef<std::vector<Fix>> fixesOfFindings);

/// Applies those of the edits, which must be sorted, that are for `file`.
std::string applyEdits(const std::string& file, std::string text, llvm::ArrayRef<Edit> edits);

}  // namespace cudals
