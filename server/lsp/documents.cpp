#include "server/lsp/documents.h"

#include "analysis/base/files.h"
#include "protocol/uri.h"

namespace cudals {

std::optional<std::string> fileOfUri(const std::string& uri) {
  const std::optional<std::string> path = protocol::pathOfUri(uri);
  return path ? std::optional(realPath(*path)) : std::nullopt;
}

void Documents::open(Document document) {
  if (const auto known = byUri_.find(document.uri); known != byUri_.end()) close(known->second);
  Document& opened = byUri_[document.uri];
  opened = std::move(document);
  inUse_[opened.file] = &opened;
  workspace_.open(opened.file, opened.text);
}

void Documents::change(Document& document, std::int64_t version, std::shared_ptr<const std::string> text) {
  document.version = version;
  document.text = std::move(text);
  use(document);
}

void Documents::close(const Document& document) {
  const std::string file = document.file;
  const bool wasInUse = inUse_.at(file) == &document;
  byUri_.erase(byUri_.find(document.uri));
  if (!wasInUse) return;
  inUse_.erase(file);
  const auto twin = llvm::find_if(byUri_, [&](const auto& each) { return each.second.file == file; });
  if (twin != byUri_.end()) {
    use(twin->second);
  } else {
    workspace_.close(file);
  }
}

void Documents::use(Document& document) {
  inUse_[document.file] = &document;
  if (workspace_.texts().at(document.file) != document.text) workspace_.change(document.file, document.text);
}

Document* Documents::find(const std::string& uri) {
  if (const auto known = byUri_.find(uri); known != byUri_.end()) return &known->second;
  // A client may escape one path in several ways.
  const std::optional<std::string> path = protocol::pathOfUri(uri);
  const auto same = llvm::find_if(byUri_, [&](const auto& each) { return protocol::pathOfUri(each.first) == path; });
  return same != byUri_.end() ? &same->second : nullptr;
}

}  // namespace cudals
