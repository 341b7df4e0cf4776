#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "analysis/project/settings.h"

namespace cudals {

/// The options of one command that choose its GPUs. They count together, once all have been read.
class Targets {
 public:
  /// nvcc's `-arch`, of which the last one counts.
  void setArchitecture(llvm::StringRef name) { architecture_ = name; }
  void addCode(llvm::StringRef name) { codes_.push_back(name.str()); }
  /// As in `arch=compute_80,code=[sm_80,sm_86]`.
  void addGenerated(llvm::StringRef pair);
  /// Clang's options add up, and each names a chip.
  void addChip(llvm::StringRef name) { add(name, {name.str()}); }

  void applyTo(BuildSettings& settings);

 private:
  void add(llvm::StringRef architecture, const std::vector<std::string>& codes);

  std::string architecture_;
  std::vector<std::string> codes_;
  std::map<Architecture, std::vector<Architecture>> chips_;
  bool isNative_ = false;
};

/// Spells out `-arch=all` and `-arch=all-major`, which depend on the toolkit.
void addAllTargets(BuildSettings& settings);

/// The oldest target that the toolkit's nvcc accepts.
Architecture oldestArchitecture(const Toolkit& toolkit);

/// Whether an earlier toolkit had the target, and this one has not.
bool isWithdrawn(Architecture target, const Toolkit& toolkit);

}  // namespace cudals
