#include "server/file_lines.h"

#include "analysis/base/files.h"

namespace cudals {

const protocol::LineIndex& FileLines::linesOf(const std::string& file) {
  const auto open = open_.find(file);
  const std::shared_ptr<const std::string> openText = open != open_.end() ? open->second : nullptr;
  const std::string stamp = openText == nullptr ? fileStamp(file) : "";
  const auto known = known_.find(file);
  if (known != known_.end() && known->second.openText == openText && known->second.stamp == stamp)
    return known->second.lines;
  const protocol::LineIndex lines(currentText(open_, file),
                                  /*skipsByteOrderMark=*/openText == nullptr);
  return known_.insert_or_assign(file, Known{openText, stamp, lines}).first->second.lines;
}

}  // namespace cudals
