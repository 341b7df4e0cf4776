#include "server/lsp/progress.h"

namespace cudals {

void Progress::send(protocol::Json value) {
  connection_.notify("$/progress", {{"token", token_}, {"value", std::move(value)}});
}

void Progress::tick(const std::string& message, std::optional<std::size_t> percentage) {
  protocol::Json value = {{"kind", "report"}, {"message", message}};
  if (percentage) value["percentage"] = *percentage;
  const bool isNews = std::exchange(message_, message) != message;
  if (message.empty()) {
    finish();
  } else if (state_ == State::Idle) {
    state_ = State::Busy;
  } else if (state_ == State::Busy) {
    state_ = State::Requested;
    token_ = title_ + std::to_string(++uses_);
    value.update({{"kind", "begin"}, {"title", title_}});
    connection_.request("window/workDoneProgress/create", {{"token", token_}}, [this, token = token_, value] {
      if (token != token_ || state_ != State::Requested) return;
      state_ = State::Shown;
      send(value);
    });
  } else if (state_ == State::Shown && isNews) {
    send(std::move(value));
  }
}

void Progress::finish() {
  if (std::exchange(state_, State::Idle) == State::Shown) send({{"kind", "end"}});
}

}  // namespace cudals
