#include "server/lsp/progress.h"

#include <llvm/Support/Path.h>

namespace cudals {

void Progress::tick(const std::string& busyWith) {
  if (busyWith.empty()) {
    finish();
  } else if (state_ == State::Idle) {
    state_ = State::Busy;
  } else if (state_ == State::Busy) {
    state_ = State::Requested;
    const std::int64_t token = ++token_;
    const std::string name = llvm::sys::path::filename(busyWith).str();
    connection_.request("window/workDoneProgress/create", {{"token", token}}, [this, token, name] {
      if (token != token_ || state_ != State::Requested) return;
      state_ = State::Shown;
      connection_.notify("$/progress",
                         {{"token", token}, {"value", {{"kind", "begin"}, {"title", "Checking"}, {"message", name}}}});
    });
  }
}

void Progress::finish() {
  if (std::exchange(state_, State::Idle) == State::Shown)
    connection_.notify("$/progress", {{"token", token_}, {"value", {{"kind", "end"}}}});
}

}  // namespace cudals
