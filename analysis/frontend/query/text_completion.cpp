#include "analysis/frontend/query/text_completion.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "analysis/base/files.h"
#include "analysis/base/raw_text.h"
#include "analysis/base/text.h"
#include "analysis/project/file_tree.h"

namespace cudals {

using llvm::StringRef;

namespace {

struct OpenList {
  std::string bracket;
  /// The token before it.
  std::string name;
  std::uint32_t commas = 0;
  /// The count at each `<` that may open template arguments.
  std::vector<std::uint32_t> commasAtAngles;
};

/// The innermost bracket that is open at the end of the text.
OpenList openListOf(StringRef before) {
  const std::string function = lastFunctionOf(before).str();
  std::vector<OpenList> open(1);
  StringRef previous;
  for (const StringRef token : tokensOf(function)) {
    OpenList& inner = open.back();
    const bool isLaunch = inner.bracket == "<<<";
    if (llvm::is_contained({"(", "{", "<<<"}, token)) {
      open.push_back({token.str(), previous.str()});
    } else if (open.size() > 1 && (token == ")" || token == "}" || (isLaunch && (token == ">>>" || token == ";")))) {
      open.pop_back();
    } else if (token == ",") {
      ++inner.commas;
    } else if (isLaunch && token == "<") {
      inner.commasAtAngles.push_back(inner.commas);
    } else if (token == ">" && !inner.commasAtAngles.empty()) {
      inner.commas = inner.commasAtAngles.back();
      inner.commasAtAngles.pop_back();
    }
    previous = token;
  }
  return open.back();
}

}  // namespace

std::optional<Completion> signatureFromText(StringRef before, const std::string& file, const LiveUnit& unit) {
  const OpenList list = openListOf(before);
  if (list.bracket == "<<<") {
    const Signature launch =
        Signature::of("<<<", {"dim3 grid", "dim3 block", "size_t sharedBytes = 0", "cudaStream_t stream = 0"}, ">>>");
    return Completion{.signatures = {launch}, .argument = list.commas};
  }
  const auto parameters = list.bracket == "(" ? unit.macroParameters(list.name, file, before) : std::nullopt;
  if (!parameters) return std::nullopt;
  return Completion{.signatures = {Signature::of(list.name + "(", *parameters, ")")}, .argument = list.commas};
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
      } else if (isHeader(name) || (isAngled && !name.contains('.'))) {  // as the standard library's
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
