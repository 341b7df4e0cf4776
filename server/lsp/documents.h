#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/json_rpc.h"
#include "server/lsp/workspace.h"

namespace cudals {

struct Document {
  /// As the client spells it.
  std::string uri;
  std::string file;
  std::int64_t version = 0;
  std::shared_ptr<const std::string> text;
  std::optional<std::int64_t> publishedVersion;
  std::vector<ShownFinding> published;
  protocol::Json status;
};

/// The client's open documents. Through links, several can be one file: the workspace has the one used last.
class Documents {
 public:
  explicit Documents(Workspace& workspace) : workspace_(workspace) {}

  void open(Document document);
  void change(Document& document, std::int64_t version, std::shared_ptr<const std::string> text);
  void close(const Document& document);
  void use(Document& document);

  /// Null unless it is open.
  [[nodiscard]] Document* find(const std::string& uri);
  /// By real path.
  [[nodiscard]] const std::map<std::string, Document*>& inUse() const { return inUse_; }

 private:
  Workspace& workspace_;
  std::map<std::string, Document> byUri_;
  std::map<std::string, Document*> inUse_;
};

/// Nothing for a buffer that has never been saved.
std::optional<std::string> fileOfUri(const std::string& uri);

}  // namespace cudals
