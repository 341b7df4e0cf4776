#include "protocol/positions.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

namespace cudals::protocol {
namespace {

struct Character {
  std::size_t bytes = 1;
  std::uint32_t units = 1;
};

Character firstOf(std::string_view text, Encoding encoding) {
  const auto* begin = reinterpret_cast<const llvm::UTF8*>(text.data());
  // An editor takes any other byte for a letter of Latin-1.
  if (llvm::isLegalUTF8Sequence(begin, begin + text.size()) == 0) return {1, encoding == Encoding::Utf8 ? 2U : 1U};
  const unsigned bytes = llvm::getNumBytesForUTF8(*begin);
  if (encoding == Encoding::Utf8) return {bytes, bytes};
  return {bytes, encoding == Encoding::Utf16 && bytes == 4 ? 2U : 1U};
}

}  // namespace

LineIndex::LineIndex(std::shared_ptr<const std::string> text, bool skipsByteOrderMark) : text_(std::move(text)) {
  const std::string_view all = *text_;
  starts_.push_back(skipsByteOrderMark && all.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  // Two separate searches run far faster than one for either character.
  std::size_t feed = all.find('\n');
  std::size_t carriage = all.find('\r');
  while (feed != std::string_view::npos || carriage != std::string_view::npos) {
    const std::size_t next = (carriage < feed && carriage + 1 != feed ? carriage : feed) + 1;
    starts_.push_back(next);
    if (feed < next) feed = all.find('\n', next);
    if (carriage < next) carriage = all.find('\r', next);
  }
}

std::string_view LineIndex::line(std::uint32_t number) const {
  const std::size_t end = number + 1 < starts_.size() ? starts_[number + 1] : text_->size();
  return llvm::StringRef(*text_).slice(starts_[number], end).rtrim("\r\n");
}

bool LineIndex::isCertain(std::size_t offset, Encoding encoding) const {
  offset = std::clamp<std::size_t>(offset, starts_.front(), text_->size());
  const llvm::StringRef text = *text_;
  const llvm::StringRef before = text.slice(*std::prev(std::ranges::upper_bound(starts_, offset)), offset);
  // ASCII has the same columns in GBK, Shift-JIS and Latin-1.
  if (llvm::isASCII(before) || llvm::json::isUTF8(text)) return true;
  // A byte order mark settles on UTF-8, in which a stray byte between ASCII characters shows as one character.
  const auto areBothHigh = [](char a, char b) { return !llvm::isASCII(a) && !llvm::isASCII(b); };
  return text.starts_with("\xEF\xBB\xBF") &&
         (llvm::json::isUTF8(before) ||
          (encoding != Encoding::Utf8 && std::ranges::adjacent_find(before, areBothHigh) == before.end()));
}

Position LineIndex::positionOf(std::size_t offset, Encoding encoding) const {
  offset = std::clamp<std::size_t>(offset, starts_.front(), text_->size());
  Position position{static_cast<std::uint32_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1)};
  std::string_view before = line(position.line).substr(0, offset - starts_[position.line]);
  while (!before.empty()) {
    const Character character = firstOf(before, encoding);
    position.character += character.units;
    before.remove_prefix(character.bytes);
  }
  return position;
}

std::size_t LineIndex::offsetOf(Position position, Encoding encoding) const {
  if (position.line >= starts_.size()) return text_->size();
  std::string_view rest = line(position.line);
  while (!rest.empty()) {
    const Character character = firstOf(rest, encoding);
    if (character.units > position.character) break;
    position.character -= character.units;
    rest.remove_prefix(character.bytes);
  }
  return rest.data() - text_->data();
}

}  // namespace cudals::protocol
