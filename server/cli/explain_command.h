#pragma once

#include <string>

#include <llvm/Support/raw_ostream.h>

#include "server/cli/setup.h"

namespace cudals {

/// `input` is a file, `-` for standard input, or a mangled name. It ends with Errors if nothing is recognised.
ExitCode runExplain(const std::string& input, llvm::raw_ostream& out);

}  // namespace cudals
