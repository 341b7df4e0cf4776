// What the commands that read a project share.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/project/descriptions/descriptions.h"

namespace cudals {

enum class ExitCode : std::uint8_t { Clean = 0, Errors = 1, CouldNotCheck = 2 };

/// Prints the cause.
ExitCode couldNotCheck(const std::string& cause);

/// The current folder for the real paths below it, and for any other its own.
std::vector<std::string> workspaceFoldersFor(const std::vector<std::string>& paths);

/// Prints what is wrong with the build descriptions and project files read so far. Returns true if nothing is.
bool reportProblems(Descriptions& descriptions);

}  // namespace cudals
