// LSP's base protocol: a Content-Length header, a blank line and a body.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace cudals::protocol {

std::string framed(std::string_view body);

struct Frame {
  std::string body;
  /// If not empty, the input was malformed, and has been skipped up to the next header.
  std::string fault;
};

/// Splits a stream into frames, however it is cut into pieces.
class FrameReader {
 public:
  static constexpr std::size_t largestBody = std::size_t{256} << 20U;
  static constexpr std::size_t largestHeader = 8192;

  void feed(std::string_view bytes);
  /// Nothing until more has been fed.
  std::optional<Frame> next();

 private:
  Frame skip(std::string fault);

  std::string buffer_;
  std::size_t start_ = 0;
  bool isSkipping_ = false;
};

}  // namespace cudals::protocol
