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
            [request = *this, then = std::move(then), text = workspace.texts().at(file)](wire::Answer reply) {
              const auto current = request.workspace.texts().find(request.file);
              if (current != request.workspace.texts().end() && current->second == text) {
                then(request, std::move(reply));
              } else {
                request.refuseAsStale();
              }
            });
}

}  // namespace cudals
