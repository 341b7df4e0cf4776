#include "protocol/json_rpc.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace cudals::protocol {
namespace {

constexpr int deepestNesting = 200;

bool isId(const Json& id) { return id.is_string() || id.is_number(); }

/// Which half of a surrogate pair the text starts with an escape of: 1, 2, or 0 for neither.
int surrogateHalf(llvm::StringRef text) {
  unsigned unit = 0;
  if (!text.starts_with("\\u") || !llvm::to_integer(text.substr(2, 4), unit, 16) || unit < 0xD800 || unit > 0xDFFF)
    return 0;
  return unit < 0xDC00 ? 1 : 2;
}

/// Editors do send buffers that are not Unicode, and to drop one would leave its text out of step for good. Each bad
/// unit becomes a `?`, which keeps the columns.
std::string asUnicode(llvm::StringRef body) {
  std::string mended;
  mended.reserve(body.size());
  while (!body.empty()) {
    const llvm::StringRef plain = body.take_while([](char c) { return llvm::isASCII(c) && c != '\\'; });
    std::size_t length = plain.size();
    bool isBad = false;
    if (const int half = surrogateHalf(body)) {
      isBad = half == 2 || surrogateHalf(body.substr(6)) != 2;
      length = isBad ? 6 : 12;
    } else if (body.starts_with("\\")) {
      length = 2;
    } else if (plain.empty()) {
      isBad = llvm::isLegalUTF8Sequence(body.bytes_begin(), body.bytes_end()) == 0;
      length = isBad ? 1 : llvm::getNumBytesForUTF8(*body.bytes_begin());
    }
    mended += isBad ? "?" : body.take_front(length);
    body = body.substr(length);
  }
  return mended;
}

Json parse(const std::string& body) {
  const auto limitDepth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > deepestNesting) throw RpcError(ErrorCode::ParseError, "it is nested more than 200 deep");
    return true;
  };
  try {
    return Json::parse(body, limitDepth);
  } catch (const Json::parse_error&) {
    return Json::parse(asUnicode(body), limitDepth);
  }
}

}  // namespace

void Connection::receive(const Frame& frame) {
  if (!frame.fault.empty()) {
    sendError(nullptr, ErrorCode::ParseError, frame.fault);
    return;
  }
  Json message;
  try {
    message = parse(frame.body);
  } catch (const std::exception& failure) {
    constexpr std::size_t longestQuote = 300;
    sendError(nullptr, ErrorCode::ParseError,
              "a message is not valid JSON: " + std::string(failure.what()).substr(0, longestQuote));
    return;
  }
  dispatch(message);
}

void Connection::dispatch(Json& message) {
  const Json id = message.is_object() ? message.value("id", Json()) : Json();
  if (message.is_object() && !message.contains("method") && (message.contains("result") || message.contains("error"))) {
    const auto waiting = awaited_.extract(id);
    if (waiting && !message.contains("error")) waiting.mapped()();
    return;
  }
  if (!message.is_object() || !message["method"].is_string() || (message.contains("id") && !isId(id))) {
    sendError(isId(id) ? id : Json(), ErrorCode::InvalidRequest,
              "a message needs a method, and an id that is a number or a string if it has one");
    return;
  }
  const std::string method = message["method"];
  const auto fail = [&](ErrorCode code, const std::string& why) {
    if (isId(id)) {
      refuse(id, code, why);
    } else {
      notify("window/logMessage", {{"type", 1}, {"message", method + " was ignored: " + why}});
    }
  };
  try {
    if (isId(id)) {
      unanswered_.insert(id);
      handlers_.request(method, message["params"], id);
    } else if (method == "$/cancelRequest") {
      refuse(message["params"].at("id"), ErrorCode::RequestCancelled, "the request was cancelled");
    } else {
      handlers_.notification(method, message["params"]);
    }
  } catch (const RpcError& failure) {
    fail(failure.code, failure.what());
  } catch (const Json::exception& failure) {
    fail(ErrorCode::InvalidParams, std::string("its parameters are malformed: ") + failure.what());
  }
}

void Connection::answer(const Json& id, Json result) {
  if (unanswered_.extract(id)) send({{"id", id}, {"result", std::move(result)}});
}

void Connection::refuse(const Json& id, ErrorCode code, const std::string& message) {
  if (unanswered_.extract(id)) sendError(id, code, message);
}

void Connection::notify(std::string_view method, Json params) {
  send({{"method", method}, {"params", std::move(params)}});
}

void Connection::request(std::string_view method, Json params, std::function<void()> onSuccess) {
  awaited_[++lastId_] = std::move(onSuccess);
  Json message = {{"id", lastId_}, {"method", method}};
  if (!params.is_null()) message["params"] = std::move(params);
  send(std::move(message));
}

void Connection::sendError(const Json& id, ErrorCode code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void Connection::send(Json message) {
  message["jsonrpc"] = "2.0";
  write_(message.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace cudals::protocol
