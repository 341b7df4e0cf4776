#include "analysis/text_completion.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "analysis/files.h"
#include "analysis/text.h"

namespace cudals {

using llvm::StringRef;

namespace {

struct OpenList {
  /// Where the arguments start.
  std::size_t begin = 0;
  std::uint32_t commas = 0;
};

/// The innermost parenthesis or launch bracket that is open at the end of the text.
std::optional<OpenList> openListOf(StringRef before) {
  OpenList list;
  int depth = 0;
  bool isQuoted = false;
  for (list.begin = before.size(); list.begin != 0; --list.begin) {
    const StringRef head = before.take_front(list.begin);
    const char c = head.back();
    if (c == '"' && !head.ends_with("\\\"")) isQuoted = !isQuoted;
    if (isQuoted && c == '\n') return std::nullopt;
    if (isQuoted) continue;
    if (depth == 0 && (c == '(' || head.ends_with("<<<")))
      return lineAt(head, head.size()).contains("//") ? std::nullopt : std::optional(list);
    if (depth == 0 && (c == ';' || c == '{' || head.ends_with(">>>"))) return std::nullopt;
    depth += static_cast<int>(c == ')' || c == '}') - static_cast<int>(c == '(' || c == '{');
    list.commas += c == ',' && depth == 0 ? 1 : 0;
  }
  return std::nullopt;
}

bool isHeader(StringRef name, bool isAngled) {
  const StringRef extension = llvm::sys::path::extension(name);
  // The standard library's have none.
  if (extension.empty()) return isAngled;
  return llvm::is_contained({".h", ".cuh", ".hpp", ".hh", ".hxx", ".inc", ".inl"}, extension.lower());
}

}  // namespace

std::optional<Completion> launchSignature(StringRef before) {
  const std::optional<OpenList> list = openListOf(before);
  if (!list || before[list->begin - 1] != '<') return std::nullopt;
  return Completion{
      .signatures = {Signature::of(
          "<<<", {"dim3 grid", "dim3 block", "size_t sharedBytes = 0", "cudaStream_t stream = 0"}, ">>>")},
      .argument = list->commas};
}

std::optional<Completion> macroSignature(StringRef before, const LiveUnit& unit) {
  const std::optional<OpenList> list = openListOf(before);
  if (!list) return std::nullopt;
  const StringRef name = lastWordOf(before.take_front(list->begin - 1).rtrim());
  const std::optional<std::vector<std::string>> parameters = name.empty() ? std::nullopt : unit.macroParameters(name);
  if (!parameters) return std::nullopt;
  return Completion{.signatures = {Signature::of(name.str() + "(", *parameters, ")")}, .argument = list->commas};
}

std::optional<Completion> headerNames(StringRef before, const std::string& file, const LiveUnit& unit) {
  static const llvm::Regex include("^[ \t]*#[ \t]*include[ \t]*([<\"])([^>\"]*/)?([^>\"/]*)$");
  llvm::SmallVector<StringRef> parts;
  if (!include.match(lineAt(before, before.size()), &parts)) return std::nullopt;
  const bool isAngled = parts[1] == "<";
  const StringRef typed = parts[3];
  std::vector<std::string> folders = unit.includeFolders();
  if (!isAngled) folders.insert(folders.begin(), llvm::sys::path::parent_path(file).str());

  Completion completion{.wordStart = static_cast<std::uint32_t>(before.size() - typed.size())};
  std::set<std::string> seen;
  for (const std::string& folder : folders) {
    std::set<std::string> names;
    std::error_code failure;
    for (llvm::sys::fs::directory_iterator entry(joinPath(folder, parts[2]), failure), end; !failure && entry != end;
         entry.increment(failure)) {
      const StringRef name = llvm::sys::path::filename(entry->path());
      if (name.starts_with(".") || !name.starts_with_insensitive(typed)) continue;
      if (llvm::sys::fs::is_directory(entry->path())) {
        names.insert(name.str() + "/");
      } else if (isHeader(name, isAngled)) {
        names.insert(name.str());
      }
    }
    for (const std::string& name : names) {
      if (seen.insert(name).second) completion.candidates.push_back({name, NameKind::File, folder});
    }
  }
  return completion;
}

}  // namespace cudals
