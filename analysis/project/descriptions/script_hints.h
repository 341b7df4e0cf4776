#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "analysis/project/settings.h"

namespace cudals {

/// What the text of the Makefiles and other build scripts around a unit suggests. They are neither run nor evaluated.
struct ScriptHints {
  bool relaxedConstexpr = false;
  bool isCpp20 = false;
  std::vector<std::string> includeFolders;
  /// As in `REAL=float`.
  std::vector<std::string> macros;
};

/// From `folder` and those above it, up to `top`. The nearest come first.
ScriptHints readScriptHints(llvm::StringRef folder, llvm::StringRef top);

}  // namespace cudals
