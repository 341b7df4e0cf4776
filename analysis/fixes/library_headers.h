#pragma once

#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>

#include "analysis/project/settings.h"

namespace cudals {

/// The header to include for an undeclared name of the toolkit's libraries. `scope` is its namespace, or empty.
std::optional<std::string> libraryHeaderFor(const Toolkit& toolkit, llvm::StringRef scope, llvm::StringRef name);

}  // namespace cudals
