#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "analysis/project/settings.h"

namespace cudals {

struct Command {
  std::string directory;
  /// The compiler, perhaps behind a launcher, and its arguments.
  std::vector<std::string> words;
  /// The description that it comes from. Empty for nvcc's defaults.
  std::string origin;
  /// Written for this very unit.
  bool isOwn = false;
  bool isVisualStudios = false;
  /// Names what its object file is linked into, where the description tells.
  std::string target;
  /// The unit is compiled for other targets as well, and perhaps with other flags.
  bool isShared = false;
  bool hasVariants = false;
};

/// Splits a command line by the quoting rules of the system that it was written for.
std::vector<std::string> splitCommandLine(llvm::StringRef line, bool forWindows = false);

/// Reads an nvcc, nvcc_wrapper or Clang command for `unit`. Unknown flags are passed over.
/// The toolkit, and the architectures where the command names none, are left to the caller.
BuildSettings readCommand(const Command& command, const std::string& unit);

/// Whether the command is sure to read its file as plain C++, without CUDA's or HIP's extensions.
bool compilesPlainCpp(const Command& command);

/// Reads further nvcc flags, whose paths start at `directory`.
void addProjectFlags(llvm::ArrayRef<std::string> flags, llvm::StringRef directory, BuildSettings& settings);

}  // namespace cudals
