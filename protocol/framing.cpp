#include "protocol/framing.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

namespace cudals::protocol {

using llvm::StringRef;

namespace {
constexpr llvm::StringLiteral lengthField = "Content-Length:";
}

std::string framed(std::string_view body) {
  std::string frame = "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n";
  frame += body;
  return frame;
}

void FrameReader::feed(std::string_view bytes) {
  buffer_.erase(0, std::exchange(start_, 0));
  buffer_ += bytes;
}

Frame FrameReader::skip(std::string fault) {
  isSkipping_ = true;
  return {.fault = std::move(fault)};
}

std::optional<Frame> FrameReader::next() {
  if (isSkipping_) {
    const std::size_t header = StringRef(buffer_).find_insensitive(lengthField, start_);
    if (header == StringRef::npos) {
      // The end of the buffer may be the start of a header.
      start_ = std::max(start_, buffer_.size() - std::min(buffer_.size(), lengthField.size()));
      return std::nullopt;
    }
    start_ = header;
    isSkipping_ = false;
  }
  const StringRef rest = StringRef(buffer_).substr(start_);
  const std::size_t headerSize = rest.take_front(largestHeader).find("\r\n\r\n");
  if (headerSize == StringRef::npos) {
    if (rest.size() < largestHeader) return std::nullopt;
    start_ += largestHeader - lengthField.size() * 16;
    return skip("a message header does not end");
  }
  const StringRef header = rest.take_front(headerSize);
  const std::size_t bodyStart = start_ + headerSize + 4;
  const std::size_t field = header.rfind_insensitive(lengthField);
  std::size_t length = 0;
  if (field == StringRef::npos ||
      header.substr(field + lengthField.size()).split('\r').first.trim().getAsInteger(10, length)) {
    start_ = bodyStart;
    return skip("a message has no valid Content-Length");
  }
  if (length > largestBody) {
    start_ = bodyStart;
    return skip("a message is larger than 256 MiB");
  }
  if (buffer_.size() - bodyStart < length) return std::nullopt;
  start_ = bodyStart + length;
  return Frame{.body = buffer_.substr(bodyStart, length)};
}

}  // namespace cudals::protocol
