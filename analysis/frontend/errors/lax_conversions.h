#pragma once

#include <clang/Sema/Sema.h>

namespace cudals {

/// Whether the error or note is about a conversion that Clang refuses and nvcc makes. GCC makes fewer of them.
bool isLaxConversion(const clang::Diagnostic& diagnostic, const clang::Sema& sema, bool isReadByHostCompiler);

}  // namespace cudals
