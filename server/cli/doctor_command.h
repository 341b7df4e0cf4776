#pragma once

#include <string>

#include <llvm/Support/raw_ostream.h>

#include "server/cli/setup.h"

namespace cudals {

/// Says how a file, or the first unit in a folder, is checked, and where each setting comes from.
ExitCode runDoctor(const std::string& path, llvm::raw_ostream& out);

}  // namespace cudals
