#pragma once

#include <llvm/ADT/StringRef.h>

namespace cudals {

/// Whether a flag of the host compiler changes the language or its macros, and Clang takes it as it is. None of these
/// makes Clang read or write anything.
bool shapesLanguage(llvm::StringRef flag);

}  // namespace cudals
