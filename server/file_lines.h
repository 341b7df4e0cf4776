#pragma once

#include <map>
#include <string>

#include "analysis/model/report.h"
#include "protocol/positions.h"

namespace cudals {

/// The lines of the files that findings point into: from the open texts, or else from disk.
class FileLines {
 public:
  explicit FileLines(const Texts& open) : open_(open) {}

  const protocol::LineIndex& linesOf(const std::string& file);

 private:
  struct Known {
    std::shared_ptr<const std::string> openText;
    std::string stamp;
    protocol::LineIndex lines;
  };

  const Texts& open_;
  std::map<std::string, Known> known_;
};

}  // namespace cudals
