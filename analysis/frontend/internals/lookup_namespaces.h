#pragma once

#include <clang/AST/DeclBase.h>

namespace cudals {

/// Lookup passes over a declaration that is in no identifier namespace. Clang can clear those, but not set them again.
void setLookupNamespaces(clang::Decl& declaration, unsigned namespaces);

}  // namespace cudals
