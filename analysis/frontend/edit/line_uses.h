#pragma once

#include "analysis/frontend/collect/collector.h"

namespace cudals {

/// Tells whether code would mean something else on another line.
///
/// Most uses of `__LINE__` hand it to a function as the program runs, as `assert` does, and no finding depends on
/// those.
class LineUses {
 public:
  LineUses(Compilation& compilation, const Collector& collector) : compilation_(compilation), collector_(collector) {}

  /// Whether such code follows an offset of the file's current text.
  bool matterBehind(const SourceFile& file, std::size_t offset);

 private:
  Compilation& compilation_;
  const Collector& collector_;
  /// The places of the uses that have been found not to matter.
  llvm::DenseSet<clang::SourceLocation> harmless_;
};

}  // namespace cudals
