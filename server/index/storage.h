// Values in the cache. A damaged entry reads as a missing one.
#pragma once

#include <optional>
#include <string>

#include "server/workers/wire.h"

namespace cudals {

void store(const std::string& entry, const wire::Stored& value);
std::optional<wire::Stored> loadAny(const std::string& entry);

template <typename Value>
std::optional<Value> load(const std::string& entry) {
  std::optional<wire::Stored> stored = loadAny(entry);
  Value* value = stored ? std::get_if<Value>(&*stored) : nullptr;
  return value != nullptr ? std::optional(std::move(*value)) : std::nullopt;
}

}  // namespace cudals
