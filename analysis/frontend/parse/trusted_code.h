#pragma once

#include <string>
#include <vector>

#include <clang/Lex/Preprocessor.h>

#include "analysis/frontend/parse/source_map.h"
#include "analysis/project/settings.h"

namespace cudals {

/// Tells the toolkit and the compiler's own headers from other libraries. Their makers have compiled them for every
/// target, and they use built-ins that Clang lacks, so cudals looks for no faults of their own in them.
class TrustedCode {
 public:
  TrustedCode(const clang::Preprocessor& preprocessor, SourceMap& map, const BuildSettings& settings);

  [[nodiscard]] bool holds(clang::SourceLocation location) const;

 private:
  const clang::SourceManager& sources_;
  SourceMap& map_;
  std::vector<std::string> folders_;
  mutable llvm::DenseMap<clang::FileID, bool> known_;
};

}  // namespace cudals
