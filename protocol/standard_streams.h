#pragma once

#include <functional>
#include <string_view>

#include "protocol/framing.h"

namespace cudals::protocol {

/// Reads frames from standard input on a thread of its own, since Windows cannot wait on an anonymous pipe.
/// Both callbacks run on that thread, which is never joined.
void readFramesInBackground(std::function<void(Frame)> onFrame, std::function<void()> onEnd);

/// Writes one frame to standard output.
void writeFrame(std::string_view body);

}  // namespace cudals::protocol
