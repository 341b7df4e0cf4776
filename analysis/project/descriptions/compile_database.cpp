#include "analysis/project/descriptions/compile_database.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"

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

/// The folder of the object file, as far as it stands for one target of CMake (`app.dir`) or Meson (`app.p`).
std::string targetOf(const Command& command) {
  for (std::size_t i = 1; i < command.words.size(); ++i) {
    const llvm::StringRef word = command.words[i];
    if (command.words[i - 1] != "-o" && !word.starts_with("/Fo")) continue;
    const std::string object = llvm::sys::path::convert_to_slash(word, llvm::sys::path::Style::windows);
    for (const char* ending : {".dir/", ".p/"}) {
      llvm::StringRef folder = llvm::StringRef(object).split(ending).first;
      if (folder.size() == object.size()) continue;
      folder.consume_front("/Fo");
      return llvm::sys::path::is_absolute(folder) ? folder.str() : joinPath(command.directory, folder);
    }
  }
  return {};
}

/// Without the names of what it writes, which differ from target to target.
std::vector<llvm::StringRef> flagsOf(const Command& command) {
  std::vector<llvm::StringRef> flags;
  llvm::StringRef previous;
  for (const llvm::StringRef word : command.words) {
    if (!llvm::is_contained({"-o", "-MF", "-MT", "-MQ"}, std::exchange(previous, word)) && !word.starts_with("/Fo"))
      flags.push_back(word);
  }
  return flags;
}

}  // namespace

void addCommand(CompileDatabase& database, std::string unit, Command command) {
  if (const auto first = database.find(unit); first != database.end()) {
    first->second.hasVariants |= flagsOf(first->second) != flagsOf(command);
    first->second.others.push_back(std::move(command));
  } else {
    database.emplace(std::move(unit), std::move(command));
  }
}

llvm::Expected<CompileDatabase> readCompileDatabase(const std::string& path, Links& links) {
  const std::optional<std::string> bytes = readFile(path);
  if (!bytes) return llvm::createStringError("it cannot be read");
  llvm::StringRef text = *bytes;
  text.consume_front("\xEF\xBB\xBF");
  auto entries = llvm::json::parse<std::vector<Entry>>(text, "entries");
  if (!entries) return entries.takeError();

  CompileDatabase database;
  for (Entry& entry : *entries) {
    Command command{.directory = links.resolve(entry.directory, llvm::sys::path::parent_path(path)), .origin = path};
    command.words = entry.arguments ? std::move(*entry.arguments) : splitCommandLine(entry.command.value_or(""));
    std::string unit = links.resolve(entry.file, command.directory);
    command.target = targetOf(command);
    addCommand(database, std::move(unit), std::move(command));
  }
  return database;
}

}  // namespace cudals
