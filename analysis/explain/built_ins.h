#pragma once

#include <llvm/ADT/StringRef.h>

namespace cudals {

/// A line on what one of CUDA's own names is, or nothing.
llvm::StringRef aboutBuiltIn(llvm::StringRef name);

}  // namespace cudals
