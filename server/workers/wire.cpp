#include "server/workers/wire.h"

#include <boost/pfr/core.hpp>
#include <nlohmann/json.hpp>

#include "analysis/base/text.h"

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  // NOLINTBEGIN(readability-identifier-naming): the library's names
  static void to_json(json& encoded, const std::optional<Value>& value) {
    if (value) encoded = *value;
  }
  static void from_json(const json& encoded, std::optional<Value>& value) {
    if (!encoded.is_null()) value = encoded.get<Value>();
  }
  // NOLINTEND(readability-identifier-naming)
};

/// Occurrences travel as raw bytes: a file has thousands, and both ends are the same program.
template <>
struct nlohmann::adl_serializer<std::vector<cudals::Occurrence>> {
  // NOLINTBEGIN(readability-identifier-naming): the library's names
  static void to_json(json& encoded, const std::vector<cudals::Occurrence>& value) {
    encoded = std::string(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(cudals::Occurrence));
  }
  static void from_json(const json& encoded, std::vector<cudals::Occurrence>& value) {
    const auto& bytes = encoded.get_ref<const std::string&>();
    value.resize(bytes.size() / sizeof(cudals::Occurrence));
    bytes.copy(reinterpret_cast<char*>(value.data()), value.size() * sizeof(cudals::Occurrence));
  }
  // NOLINTEND(readability-identifier-naming)
};

/// Every struct travels as the list of its fields, so that none can be forgotten here, or in a key of the cache.
template <typename Value>
struct nlohmann::adl_serializer<Value, std::enable_if_t<std::is_class_v<Value> && std::is_aggregate_v<Value>>> {
  // NOLINTBEGIN(readability-identifier-naming): the library's names
  static void to_json(json& encoded, const Value& value) {
    encoded = json::array();
    boost::pfr::for_each_field(value, [&](const auto& field) { encoded.emplace_back(field); });
  }
  static void from_json(const json& encoded, Value& value) {
    boost::pfr::for_each_field(value, [&]<typename Field>(Field& field, std::size_t index) {
      field = encoded.at(index).template get<Field>();
    });
  }
  // NOLINTEND(readability-identifier-naming)
};

namespace cudals::wire {

namespace {

using Json = nlohmann::json;

template <typename Variant>
std::string encodeVariant(const Variant& message) {
  std::string bytes;
  Json::to_cbor(std::visit([&](const auto& value) { return Json::array({message.index(), value}); }, message), bytes);
  return bytes;
}

template <typename... Alternatives>
void decodeVariant(std::string_view bytes, std::optional<std::variant<Alternatives...>>& message) {
  try {
    const Json pair = Json::from_cbor(bytes);
    std::size_t index = 0;
    ((pair.at(0) == index++ ? void(message = pair.at(1).get<Alternatives>()) : void()), ...);
  } catch (const Json::exception&) {
    message.reset();
  }
}

}  // namespace

Splice spliceBetween(const std::string& file, std::string_view before, std::string_view after) {
  const std::size_t head = commonHead(before, after);
  const std::size_t tail = commonTail(before.substr(head), after.substr(head));
  return {file, static_cast<std::uint32_t>(head), static_cast<std::uint32_t>(before.size() - head - tail),
          std::string(after.substr(head, after.size() - head - tail))};
}

std::string encode(const Stored& stored) { return encodeVariant(stored); }
std::string encode(const Order& order) { return encodeVariant(order); }
std::string encode(const Reply& reply) { return encodeVariant(reply); }

std::optional<Order> decodeOrder(std::string_view bytes) {
  std::optional<Order> order;
  decodeVariant(bytes, order);
  return order;
}

std::optional<Reply> decodeReply(std::string_view bytes) {
  std::optional<Reply> reply;
  decodeVariant(bytes, reply);
  return reply;
}

std::optional<Stored> decodeStored(std::string_view bytes) {
  std::optional<Stored> stored;
  decodeVariant(bytes, stored);
  return stored;
}

}  // namespace cudals::wire
