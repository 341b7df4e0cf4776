#include "protocol/uri.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cudals::protocol {

using llvm::StringRef;

namespace {
bool startsWithDrive(StringRef path) { return path.size() >= 2 && llvm::isAlpha(path[0]) && path[1] == ':'; }
}  // namespace

std::optional<std::string> pathOfUri(std::string_view uri) {
  StringRef rest = uri;
  if (!rest.consume_front_insensitive("file:")) return std::nullopt;
  // Any other authority is a machine that shares the file.
  if (rest.starts_with("///")) rest = rest.drop_front(2);
  if (rest.starts_with_insensitive("//localhost/")) rest = rest.drop_front(StringRef("//localhost").size());
  std::string path;
  for (std::size_t i = 0; i < rest.size(); ++i) {
    std::uint8_t byte = rest[i];
    if (byte == '%' && i + 2 < rest.size() && llvm::tryGetHexFromNibbles(rest[i + 1], rest[i + 2], byte)) i += 2;
    path += static_cast<char>(byte);
  }
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) return std::nullopt;
  if (startsWithDrive(StringRef(path).drop_front())) {
    path.erase(0, 1);
    path[0] = llvm::toUpper(path[0]);
  }
  return path;
}

std::string uriOfPath(std::string_view path) {
  const std::string slashed = llvm::sys::path::convert_to_slash(path);
  std::string uri = slashed.starts_with("//") ? "file:" : "file://";
  if (startsWithDrive(slashed)) uri += '/';
  for (const char c : slashed) {
    if (llvm::isAlnum(c) || StringRef("/-._~:").contains(c)) {
      uri += c;
    } else {
      uri += '%' + llvm::toHex(StringRef(&c, 1));
    }
  }
  return uri;
}

}  // namespace cudals::protocol
