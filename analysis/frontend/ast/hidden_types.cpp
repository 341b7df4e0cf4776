#include "analysis/frontend/ast/hidden_types.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

namespace {

class Search {
 public:
  std::optional<HiddenType> in(QualType type) {
    if (type.isNull() || type->isDependentType()) return std::nullopt;
    if (!type->getPointeeType().isNull()) return in(type->getPointeeType());
    if (type->isArrayType()) return in(QualType(type->getBaseElementTypeUnsafe(), 0));
    const TagDecl* tag = type->getAsTagDecl();
    return tag != nullptr && seen_.insert(tag).second ? in(*tag) : std::nullopt;
  }

  std::optional<HiddenType> in(ArrayRef<TemplateArgument> arguments) {
    for (const TemplateArgument& argument : arguments) {
      std::optional<HiddenType> found;
      if (argument.getKind() == TemplateArgument::Type) found = in(argument.getAsType());
      if (argument.getKind() == TemplateArgument::Pack) found = in(argument.pack_elements());
      if (found) return found;
    }
    return std::nullopt;
  }

 private:
  std::optional<HiddenType> in(const TagDecl& tag) {
    using enum HiddenType::Why;
    const auto* record = dyn_cast<CXXRecordDecl>(&tag);
    if (record != nullptr && record->isLambda()) {
      const bool isHost = executionSpace(*record->getLambdaCallOperator(), false).space == Space::Host;
      return isHost ? std::optional(HiddenType{HostLambda, &tag}) : std::nullopt;
    }
    if (const FunctionDecl* around = enclosingFunction(tag)) {
      return executionSpace(*around, false).space == Space::Host ? std::optional(HiddenType{Local, &tag})
                                                                 : std::nullopt;
    }
    if (tag.getDeclContext()->isRecord() && isRestricted(tag.getAccess())) return HiddenType{Private, &tag};
    if (!tag.hasNameForLinkage()) return HiddenType{Unnamed, &tag};
    const auto* specialization = dyn_cast<ClassTemplateSpecializationDecl>(&tag);
    return specialization != nullptr ? in(specialization->getTemplateArgs().asArray()) : std::nullopt;
  }

  llvm::SmallPtrSet<const TagDecl*, 16> seen_;
};

}  // namespace

std::optional<HiddenType> findHiddenType(QualType type) { return Search().in(type); }

std::optional<HiddenType> findHiddenType(ArrayRef<TemplateArgument> arguments) { return Search().in(arguments); }

}  // namespace cudals
