#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cudals::protocol {

enum class Encoding : std::uint8_t { Utf8, Utf16, Utf32 };

/// Both count from 0.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t character = 0;

  bool operator==(const Position&) const = default;
};

/// Converts between byte offsets and positions in one text.
///
/// Lines end with LF, CRLF or CR. A byte that is not UTF-8 counts as one character, as it does in an editor that reads
/// the file as Latin-1.
class LineIndex {
 public:
  /// An editor does not show the byte order mark of a file that it reads from disk.
  explicit LineIndex(std::shared_ptr<const std::string> text, bool skipsByteOrderMark = false);

  [[nodiscard]] Position positionOf(std::size_t offset, Encoding encoding) const;
  /// A position beyond its line or the text means the end of that.
  [[nodiscard]] std::size_t offsetOf(Position position, Encoding encoding) const;
  /// Without its ending.
  [[nodiscard]] std::string_view line(std::uint32_t number) const;
  /// Whether an editor agrees on the offset's position, whichever encoding it takes a text for that is not UTF-8.
  [[nodiscard]] bool isCertain(std::size_t offset, Encoding encoding) const;

 private:
  std::shared_ptr<const std::string> text_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace cudals::protocol
