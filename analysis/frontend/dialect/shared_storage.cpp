#include "analysis/frontend/dialect/shared_storage.h"

#include <array>

#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Sema/Sema.h>

namespace cudals {

using namespace clang;

namespace {

struct SharedStorage final : ParsedAttrInfo {
  SharedStorage() {
    static constexpr std::array spellings = {Spelling{ParsedAttr::AS_GNU, sharedStorageAttribute}};
    Spellings = spellings;
  }

  AttrHandling handleDeclAttribute(Sema& /*sema*/, Decl* declaration, const ParsedAttr& /*attribute*/) const override {
    auto* variable = dyn_cast<VarDecl>(declaration);
    // Of an array with no constant size, the rules have better words than Clang has of a static one.
    if (variable != nullptr && variable->getKind() == Decl::Var && variable->hasLocalStorage() &&
        !variable->getType()->isVariablyModifiedType())
      variable->setStorageClass(SC_Static);
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<SharedStorage> registration(sharedStorageAttribute, "");

}  // namespace
}  // namespace cudals
