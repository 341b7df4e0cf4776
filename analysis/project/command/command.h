#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "analysis/base/links.h"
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
  /// Written for a neighbour of the unit.
  bool isBorrowed = false;
  bool isVisualStudios = false;
  /// Names what its object file is linked into, where the description tells.
  std::string target;
  /// The unit's further commands in the same description.
  std::vector<Command> others;
  /// One of the others has different flags.
  bool hasVariants = false;

  /// This command and the others.
  [[nodiscard]] std::vector<const Command*> all() const;
};

/// Splits a command line by the quoting rules of the system that it was written for.
std::vector<std::string> splitCommandLine(llvm::StringRef line, bool forWindows = false);

/// Reads an nvcc, nvcc_wrapper or Clang command for `unit`. Unknown flags are passed over.
/// The toolkit, and the architectures where the command names none, are left to the caller.
/// `links` gets those that the command's paths lead through.
BuildSettings readCommand(const Command& command, const std::string& unit, Links* links = nullptr);

/// Whether the command is sure to read its file as plain C++, without CUDA's or HIP's extensions.
bool compilesPlainCpp(const Command& command);

/// Reads further nvcc flags, whose paths start at `directory`.
void addProjectFlags(llvm::ArrayRef<std::string> flags, llvm::StringRef directory, BuildSettings& settings,
                     Links* links = nullptr);

}  // namespace cudals
