#pragma once

namespace cudals {

/// Serves one job over the standard streams, and ends the process when the server closes them.
[[noreturn]] void runWorker();

}  // namespace cudals
