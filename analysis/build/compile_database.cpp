#include "analysis/build/compile_database.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "analysis/files.h"

namespace cudals {
namespace {

struct Entry {
  std::string directory;
  std::string file;
  std::optional<std::string> command;
  std::optional<std::vector<std::string>> arguments;
};

bool fromJSON(const llvm::json::Value& value, Entry& entry, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("directory", entry.directory) || !fields.map("file", entry.file) ||
      !fields.map("command", entry.command) || !fields.map("arguments", entry.arguments)) {
    return false;
  }
  if (!entry.command && !entry.arguments) path.report("an entry needs 'command' or 'arguments'");
  return entry.command || entry.arguments;
}

}  // namespace

llvm::Expected<CompileDatabase> readCompileDatabase(const std::string& path) {
  const std::optional<std::string> bytes = readFile(path);
  if (!bytes) return llvm::createStringError("it cannot be read");
  llvm::StringRef text = *bytes;
  text.consume_front("\xEF\xBB\xBF");
  auto entries = llvm::json::parse<std::vector<Entry>>(text, "entries");
  if (!entries) return entries.takeError();

  CompileDatabase database;
  for (Entry& entry : *entries) {
    Command command{.directory = realPath(entry.directory, llvm::sys::path::parent_path(path)), .origin = path};
    command.words = entry.arguments ? std::move(*entry.arguments) : splitCommandLine(entry.command.value_or(""));
    std::string unit = realPath(entry.file, command.directory);
    database.try_emplace(std::move(unit), std::move(command));
  }
  return database;
}

}  // namespace cudals
