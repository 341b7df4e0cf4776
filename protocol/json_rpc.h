#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "protocol/framing.h"

namespace cudals::protocol {

using Json = nlohmann::json;

enum class ErrorCode : std::int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801,
};

/// Thrown by a handler to refuse a message.
struct RpcError : std::runtime_error {
  RpcError(ErrorCode code, const std::string& message) : std::runtime_error(message), code(code) {}
  ErrorCode code;
};

/// One end of a JSON-RPC connection. Each request gets exactly one answer, however often it is answered or cancelled.
class Connection {
 public:
  /// Handlers may throw RpcError, or let the exceptions of a failed access to `params` escape.
  struct Handlers {
    std::function<void(const std::string& method, Json& params, const Json& id)> request;
    std::function<void(const std::string& method, Json& params)> notification;
  };

  Connection(std::function<void(std::string_view)> write, Handlers handlers)
      : write_(std::move(write)), handlers_(std::move(handlers)) {}

  void receive(const Frame& frame);

  void answer(const Json& id, Json result);
  void refuse(const Json& id, ErrorCode code, const std::string& message);
  void notify(std::string_view method, Json params);
  /// `onSuccess` runs unless the peer answers with an error.
  void request(std::string_view method, Json params, std::function<void()> onSuccess);

 private:
  void dispatch(Json& message);
  void sendError(const Json& id, ErrorCode code, const std::string& message);
  void send(Json message);

  std::function<void(std::string_view)> write_;
  Handlers handlers_;
  std::multiset<Json> unanswered_;
  std::map<Json, std::function<void()>> awaited_;
  std::int64_t lastId_ = 0;
};

}  // namespace cudals::protocol
