#pragma once

#include <chrono>
#include <set>
#include <string>
#include <vector>

#include <llvm/Support/Error.h>

#include "analysis/model/finding.h"

namespace cudals {

/// Applies the edits to the files on disk, and adds those to `written`.
/// Their owners, permissions and hard links stay.
/// A fix may span files, so none is written unless all of them look writable and are as they were at `checkedAt`.
llvm::Error writeEdits(const std::vector<Edit>& edits, std::chrono::system_clock::time_point checkedAt,
                       std::set<std::string>& written);

}  // namespace cudals
