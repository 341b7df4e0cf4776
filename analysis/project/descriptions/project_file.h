#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>

#include "analysis/model/report.h"
#include "analysis/project/settings.h"

namespace cudals {

/// The user's optional settings for the folder that holds the file, and all below it.
struct ProjectFile {
  static constexpr llvm::StringLiteral name = "cudals.yaml";

  /// Empty where there is no such file.
  std::string path;
  std::vector<std::string> flags;
  /// Ascending.
  std::vector<Architecture> architectures;
  std::string toolkit;
  std::vector<std::string> excluded;
  std::map<std::string, RuleLevel> ruleLevels;
  /// Visual Studio's, as in `Release|x64`.
  std::string configuration;
  /// A setting with a mistake is left out, and the others hold.
  std::vector<Finding> mistakes;

  [[nodiscard]] std::string folder() const;
  [[nodiscard]] bool excludes(llvm::StringRef file) const;
};

ProjectFile readProjectFile(const std::string& path, llvm::ArrayRef<std::string> ruleIds);

}  // namespace cudals
