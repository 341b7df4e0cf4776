#include "analysis/frontend/internals/lookup_namespaces.h"

namespace cudals {

using namespace clang;

namespace {

struct LookupAccess : Decl {
  static void setNamespaces(Decl& declaration, unsigned namespaces) {
    static_cast<LookupAccess&>(declaration).IdentifierNamespace = namespaces;
  }
};

}  // namespace

void setLookupNamespaces(Decl& declaration, unsigned namespaces) {
  LookupAccess::setNamespaces(declaration, namespaces);
}

}  // namespace cudals
