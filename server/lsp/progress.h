#pragma once

#include <cstdint>
#include <string>

#include "protocol/json_rpc.h"

namespace cudals {

/// Shows the client that checking takes a while. Quick work passes without a word.
class Progress {
 public:
  explicit Progress(protocol::Connection& connection) : connection_(connection) {}

  /// To be called at a steady pace, with the file that is being checked, if any.
  void tick(const std::string& busyWith);
  void finish();

 private:
  enum class State : std::uint8_t { Idle, Busy, Requested, Shown };

  protocol::Connection& connection_;
  State state_ = State::Idle;
  std::int64_t token_ = 0;
};

}  // namespace cudals
