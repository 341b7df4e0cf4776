#pragma once

#include <map>
#include <memory>
#include <string>

#include "analysis/base/files.h"

namespace cudals {

/// The unsaved text of the open files, by real path.
using Texts = std::map<std::string, std::shared_ptr<const std::string>, std::less<>>;

/// The open text, or else the one on disk. Empty for a file that cannot be read.
inline std::shared_ptr<const std::string> currentText(const Texts& texts, const std::string& file) {
  const auto open = texts.find(file);
  return open != texts.end() ? open->second : std::make_shared<const std::string>(readFile(file).value_or(""));
}

}  // namespace cudals
