#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/fixes/surroundings.h"

namespace cudals {

/// The edit that adds directives above a use, where every configuration reads them: behind the file's leading
/// #includes, and outside comments, braces and conditionals other than the include guard.
Edit directivesAbove(Surroundings& surroundings, const Range& use, llvm::ArrayRef<std::string> lines);

/// The use itself or, where its file is included between braces, the #include that has file scope around it.
std::optional<Range> useAtFileScope(Surroundings& surroundings, Spot use);

/// Whether some other file of the project may include this one between braces.
bool isIncludedInBraces(Surroundings& surroundings, const std::string& file);

/// Whether every configuration includes the header above the use. `spelled` has its brackets.
bool isIncludedAbove(Surroundings& surroundings, const Range& use, llvm::StringRef spelled);

}  // namespace cudals
