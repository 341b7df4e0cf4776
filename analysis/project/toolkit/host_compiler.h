#pragma once

#include <string>
#include <vector>

namespace cudals {

/// The flags that make Clang read the standard library of a GCC, which is found by its files and never run.
/// `compiler` is what follows -ccbin, or empty for nvcc's default. No flags mean the newest GCC of the system.
std::vector<std::string> standardLibraryFlags(const std::string& compiler);

}  // namespace cudals
