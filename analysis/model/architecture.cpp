#include "analysis/model/architecture.h"

namespace cudals {

std::optional<Architecture> Architecture::parse(llvm::StringRef name) {
  Architecture result;
  if (!name.consume_front("sm_") && !name.consume_front("compute_") && !name.consume_front("lto_")) return std::nullopt;
  if (name.consumeInteger(10, result.number)) return std::nullopt;
  if (name == "a" || name == "f") {
    result.variant = name.front();
  } else if (!name.empty()) {
    return std::nullopt;
  }
  return result;
}

std::string Architecture::name() const {
  return "sm_" + std::to_string(number) + (variant != 0 ? std::string(1, variant) : "");
}

}  // namespace cudals
