#pragma once

#include <map>
#include <string>

#include <llvm/Support/Error.h>

#include "analysis/project/command/command.h"

namespace cudals {

/// The commands of a compile_commands.json, by the real path of their unit.
using CompileDatabase = std::map<std::string, Command, std::less<>>;

/// Of several commands for one unit, the first counts.
void addCommand(CompileDatabase& database, std::string unit, Command command);

llvm::Expected<CompileDatabase> readCompileDatabase(const std::string& path);

}  // namespace cudals
