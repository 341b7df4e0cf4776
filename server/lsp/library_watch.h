#pragma once

#include <map>
#include <set>
#include <string>

#include "analysis/base/texts.h"

namespace cudals {

/// Watches the paths that a unit depends on and that its workers do not look at again.
class LibraryWatch {
 public:
  /// It need not exist.
  void add(const std::string& path);
  [[nodiscard]] bool isEmpty() const { return stamps_.empty() && absent_.empty(); }
  /// Whether one that is not open has changed, gone or appeared since the last call.
  bool takeChange(const Texts& open);

 private:
  /// There can be thousands, and none appears unless its folder changes.
  struct Absent {
    std::string folderStamp;
    std::set<std::string> paths;
  };

  std::map<std::string, std::string> stamps_;
  std::map<std::string, Absent> absent_;
};

}  // namespace cudals
