#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "protocol/json_rpc.h"

namespace cudals {

/// Shows the client that some work takes a while. Quick work passes without a word.
class Progress {
 public:
  Progress(protocol::Connection& connection, std::string title) : connection_(connection), title_(std::move(title)) {}

  /// To be called at a steady pace, with what is being worked on, if anything.
  void tick(const std::string& message, std::optional<std::size_t> percentage = std::nullopt);
  void finish();

 private:
  enum class State : std::uint8_t { Idle, Busy, Requested, Shown };

  void send(protocol::Json value);

  protocol::Connection& connection_;
  std::string title_;
  State state_ = State::Idle;
  std::string token_;
  std::string message_;
  unsigned uses_ = 0;
};

}  // namespace cudals
