#pragma once

#include <map>
#include <optional>
#include <string>

#include "protocol/json_rpc.h"
#include "server/lsp/workspace.h"
#include "server/places.h"

namespace cudals {

using protocol::Json;

struct ClientAbilities {
  protocol::Encoding encoding = protocol::Encoding::Utf16;
  bool relatedInformation = false;
  bool markdown = false;
  bool documentChanges = false;
  bool progress = false;
  bool symbolTrees = false;
  bool labelDetails = false;
  bool labelOffsets = false;

  static ClientAbilities from(const Json& capabilities);
};

struct Document {
  /// As the client spells it.
  std::string uri;
  std::int64_t version = 0;
  std::optional<std::int64_t> publishedVersion;
  std::vector<ShownFinding> published;
  Json status;
};

/// By real path.
using Documents = std::map<std::string, Document>;

/// Puts the analysis's values into LSP's terms, and positions into offsets.
class Translator {
 public:
  Translator(ClientAbilities client, const Texts& texts, const Documents& documents)
      : client_(client), places_(texts), documents_(documents) {}

  std::uint32_t offsetOf(const std::string& file, const Json& position);
  Json diagnostic(const ShownFinding& shown);
  Json hover(const Hover& hover);
  Json workspaceEdit(const std::vector<Edit>& edits);

  protocol::Position positionOf(const std::string& file, std::uint32_t offset);
  Json range(const Range& range);
  Json location(const Range& place) { return {{"uri", uriOf(place.file)}, {"range", range(place)}}; }
  Json symbol(const Named& named, const Range& place);
  [[nodiscard]] std::string uriOf(const std::string& file) const;
  [[nodiscard]] const ClientAbilities& client() const { return client_; }

 private:
  ClientAbilities client_;
  Places places_;
  const Documents& documents_;
};

protocol::Position positionFrom(const Json& position);
int symbolKindOf(const Named& named);
/// As in `__device__`.
llvm::StringRef spelling(Side side);

}  // namespace cudals
