#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudals::protocol {

/// Nothing for a URI that names no file.
std::optional<std::string> pathOfUri(std::string_view uri);

std::string uriOfPath(std::string_view path);

}  // namespace cudals::protocol
