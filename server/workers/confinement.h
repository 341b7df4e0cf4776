#pragma once

#include <cstdint>
#include <string>

namespace cudals {

/// Makes this process end with its parent even while it is stopped, and once it has taken `bytes` of memory. In that
/// case it first writes `lastFrame`. Both hold on Linux only.
void confineThisProcess(std::uint64_t bytes, const std::string& lastFrame);

/// glibc keeps the memory that is freed, unless it is asked.
void returnFreeMemory();

}  // namespace cudals
