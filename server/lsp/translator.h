#pragma once

#include <string>

#include "server/file_lines.h"
#include "server/lsp/documents.h"
#include "server/lsp/handshake.h"

namespace cudals {

/// Puts the analysis's values into LSP's terms, and positions into offsets.
class Translator {
 public:
  Translator(ClientAbilities client, const Texts& texts, const Documents& documents)
      : client_(std::move(client)), fileLines_(texts), documents_(documents) {}

  std::uint32_t offsetOf(const std::string& file, const Json& position);
  Json diagnostic(const ShownFinding& shown);
  Json hover(const Hover& hover);
  /// Whether the editor is sure to apply the edit at the right characters, whichever encoding it takes the file for.
  bool canPlace(const Edit& edit);
  Json workspaceEdit(const std::vector<Edit>& edits);

  protocol::Position positionOf(const std::string& file, std::uint32_t offset);
  Json range(const Range& range) { return this->range(fileLines_.linesOf(range.file), range.begin, range.end); }
  [[nodiscard]] Json range(const protocol::LineIndex& lines, std::uint32_t begin, std::uint32_t end) const;
  Json location(const Range& place) { return {{"uri", uriOf(place.file)}, {"range", range(place)}}; }
  Json symbol(const Named& named, const Range& place);
  [[nodiscard]] std::string uriOf(const std::string& file) const;
  [[nodiscard]] const ClientAbilities& client() const { return client_; }

 private:
  ClientAbilities client_;
  FileLines fileLines_;
  const Documents& documents_;
};

protocol::Position positionFrom(const Json& position);
int symbolKindOf(const Named& named);

}  // namespace cudals
