#pragma once

#include <map>
#include <set>
#include <string>

#include "analysis/base/texts.h"

namespace cudals {

/// Watches the paths that a unit depends on and that its workers do not look at again.
class LibraryWatch {
 public:
  /// The path need not exist, and may be a folder or a link.
  void add(const std::string& path);
  [[nodiscard]] bool isEmpty() const { return stamps_.empty() && absent_.empty(); }
  /// Whether one that is not open has changed, gone, appeared or been retargeted since the last call.
  bool takeChange(const Texts& open);

 private:
  /// There can be thousands, and none appears unless its folder changes.
  struct Absent {
    std::string folderStamp;
    std::set<std::string> paths;
  };

  std::map<std::string, std::string> stamps_;
  /// The `watchStamp` of each link.
  std::map<std::string, std::string> links_;
  std::map<std::string, Absent> absent_;
};

}  // namespace cudals
