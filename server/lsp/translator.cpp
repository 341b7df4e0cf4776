#include "server/lsp/translator.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "protocol/uri.h"

namespace cudals {
namespace {

/// A fence has to be longer than any run of backticks in the code.
std::string fenced(const std::string& code) {
  std::string fence = "```";
  while (code.find(fence) != std::string::npos) fence += '`';
  return fence + "cpp\n" + code + "\n" + fence;
}

}  // namespace

int symbolKindOf(const Named& named) {
  // LSP's SymbolKind for each NameKind, from among those that every client knows.
  constexpr std::array kinds = {12, 6, 9, 13, 13, 13, 8, 5, 14, 3, 5, 14, 14, 1};
  return kinds.at(static_cast<std::size_t>(named.kind));
}

protocol::Position Translator::positionOf(const std::string& file, std::uint32_t offset) {
  return fileLines_.linesOf(file).positionOf(offset, client_.encoding);
}

Json Translator::symbol(const Named& named, const Range& place) {
  return {{"name", named.name},
          {"kind", symbolKindOf(named)},
          {"containerName", named.scope},
          {"location", location(place)}};
}

protocol::Position positionFrom(const Json& position) {
  const auto number = [&](const char* name) {
    if (!position.at(name).is_number_unsigned())
      throw protocol::RpcError(protocol::ErrorCode::InvalidParams,
                               compose("'{0}' is not a whole number from 0 up", name));
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(position.at(name).get<std::uint64_t>(), std::numeric_limits<std::uint32_t>::max()));
  };
  return {number("line"), number("character")};
}

std::uint32_t Translator::offsetOf(const std::string& file, const Json& position) {
  return fileLines_.linesOf(file).offsetOf(positionFrom(position), client_.encoding);
}

std::string Translator::uriOf(const std::string& file) const {
  if (const auto open = documents_.inUse().find(file); open != documents_.inUse().end()) return open->second->uri;
  // By another path, the editor would open the file a second time.
  for (const auto& [real, spelled] : llvm::reverse(client_.folders)) {
    llvm::SmallString<256> path(file);
    if (isInside(file, real) && real != spelled &&
        llvm::sys::path::replace_path_prefix(path, real, llvm::StringRef(spelled).rtrim('/')))
      return protocol::uriOfPath(path.str());
  }
  return protocol::uriOfPath(file);
}

Json Translator::range(const protocol::LineIndex& lines, std::uint32_t begin, std::uint32_t end) const {
  const auto position = [&](std::uint32_t offset) {
    const protocol::Position found = lines.positionOf(offset, client_.encoding);
    return Json{{"line", found.line}, {"character", found.character}};
  };
  return {{"start", position(begin)}, {"end", position(end)}};
}

Json Translator::diagnostic(const ShownFinding& shown) {
  const Finding& finding = shown.finding;
  std::string message = finding.message;
  std::vector<Note> notes = finding.notes;
  if (shown.shownAt != finding.range) {
    message = compose("in {0}: {1}", llvm::sys::path::filename(finding.range.file), message);
    notes.insert(notes.begin(), {finding.range, "the fault is here"});
  }
  Json result = {{"range", range(shown.shownAt)},
                 {"severity", static_cast<int>(finding.severity) + 1},
                 {"code", finding.rule},
                 {"source", "cudals"}};
  for (const Note& note : notes) {
    if (client_.relatedInformation) {
      result["relatedInformation"].push_back({{"location", location(note.range)}, {"message", note.message}});
    } else {
      const std::uint32_t line = positionOf(note.range.file, note.range.begin).line;
      message += compose("\n{0}:{1}: {2}", llvm::sys::path::filename(note.range.file), line + 1, note.message);
    }
  }
  result["message"] = std::move(message);
  return result;
}

Json Translator::hover(const Hover& hover) {
  std::string text = client_.markdown ? fenced(hover.declaration) : hover.declaration;
  for (std::string paragraph : hover.paragraphs) {
    if (!client_.markdown) std::erase(paragraph, '`');
    text += "\n\n" + paragraph;
  }
  return {{"contents", {{"kind", client_.markdown ? "markdown" : "plaintext"}, {"value", text}}},
          {"range", range(hover.range)}};
}

bool Translator::canPlace(const Edit& edit) {
  const protocol::LineIndex& lines = fileLines_.linesOf(edit.range.file);
  // Text that is copied from a file in another encoding would reach the editor as other characters.
  return llvm::json::isUTF8(edit.text) && lines.isCertain(edit.range.begin, client_.encoding) &&
         lines.isCertain(edit.range.end, client_.encoding);
}

Json Translator::workspaceEdit(const std::vector<Edit>& edits) {
  std::map<std::string, Json> byFile;
  for (const Edit& edit : edits)
    byFile[edit.range.file].push_back({{"range", range(edit.range)}, {"newText", edit.text}});
  Json result;
  for (auto& [file, textEdits] : byFile) {
    if (!client_.documentChanges) {
      result["changes"][uriOf(file)] = std::move(textEdits);
      continue;
    }
    // With the version, the client refuses the edit once the text has moved on.
    const auto open = documents_.inUse().find(file);
    const Json version = open != documents_.inUse().end() ? Json(open->second->version) : Json();
    result["documentChanges"].push_back(
        {{"textDocument", {{"uri", uriOf(file)}, {"version", version}}}, {"edits", std::move(textEdits)}});
  }
  return result;
}

}  // namespace cudals
