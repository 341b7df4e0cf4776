#include "server/lsp/request.h"

namespace cudals {

void Request::ask(wire::Topic topic, std::function<void(const Request&, wire::Answer)> then) const {
  const std::uint32_t offset = params.contains("position") ? translator.offsetOf(file, params["position"]) : 0;
  UnitChecker* unit = workspace.use(file);
  if (unit == nullptr) {
    then(*this, {});
    return;
  }
  unit->ask({topic, {file, offset, offset}},
            [request = *this, topic, then = std::move(then), text = workspace.texts().at(file)](wire::Answer reply) {
              const auto current = request.workspace.texts().find(request.file);
              if (current != request.workspace.texts().end() && (current->second == text || wire::completes(topic))) {
                then(request, std::move(reply));
              } else {
                request.refuseAsStale();
              }
            });
}

struct Join::State {
  Request request;
  std::function<void(const Request&)> then;
  Texts texts;
  std::size_t missing = 1;
};

Join::Join(const Request& request, std::function<void(const Request&)> then)
    : state_(std::make_shared<State>(request, std::move(then), request.workspace.texts())) {}

std::function<void()> Join::expect() const {
  ++state_->missing;
  return [state = state_] { arrive(*state); };
}

void Join::arrive(State& state) {
  if (--state.missing != 0) return;
  if (state.request.workspace.texts() == state.texts) {
    state.then(state.request);
  } else {
    state.request.refuseAsStale();
  }
}

}  // namespace cudals
