#pragma once

#include <map>
#include <string>

#include <llvm/Support/Error.h>

#include "analysis/project/command/command.h"

namespace cudals {

/// The commands of a compile_commands.json, by the real path of their unit.
using CompileDatabase = std::map<std::string, Command, std::less<>>;

/// A unit's first command holds the later ones.
void addCommand(CompileDatabase& database, std::string unit, Command command);

/// `links` gets those that lead to the units and their directories.
llvm::Expected<CompileDatabase> readCompileDatabase(const std::string& path, Links& links);

}  // namespace cudals
