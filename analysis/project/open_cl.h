#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>

namespace cudals {

/// A host program builds an OpenCL file as it runs, with macros of its own, and often joined to other files. These are
/// the names that the files around `unit` could give it that way, sorted.
std::vector<std::string> namesSuppliedTo(const std::string& unit, llvm::ArrayRef<std::string> workspaceFiles);

/// Tells an OpenCL program from a file of helpers, and from Lisp, which has the same ending.
bool holdsOpenClKernel(const std::string& file);

}  // namespace cudals
