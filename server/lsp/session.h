#pragma once

namespace cudals {

/// Serves LSP on the standard streams, and ends the process when the client is done.
[[noreturn]] void runLanguageServer();

}  // namespace cudals
