#include "analysis/frontend/query/name_walker.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/SaveAndRestore.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/errors/repair.h"

namespace cudals {

using namespace clang;

namespace {

bool isDefinition(const NamedDecl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) return function->isThisDeclarationADefinition();
  if (const auto* tag = dyn_cast<TagDecl>(&declaration)) return tag->isThisDeclarationADefinition();
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  return variable == nullptr || variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly;
}

}  // namespace

bool NameWalker::offer(SourceLocation location, const NamedDecl* named, Role role, bool isEvaluated) {
  // Clang turns a launch's brackets into a call of this function.
  if (named != nullptr && named == named->getASTContext().getcudaConfigureCallDecl()) return true;
  if (named != nullptr && repairThatInserted(location, sources_)) return true;
  return named == nullptr || location.isInvalid() || visit({location, named, role, within_, isEvaluated});
}

bool NameWalker::holdsToken(const Decl& declaration) const {
  SourceRange range = declaration.getSourceRange();
  if (const Stmt* body = declaration.getBody()) range.setEnd(body->getEndLoc());
  return range.isValid() && !sources_.isBeforeInTranslationUnit(token_, sources_.getExpansionLoc(range.getBegin())) &&
         !sources_.isBeforeInTranslationUnit(sources_.getExpansionRange(range.getEnd()).getEnd(), token_);
}

bool NameWalker::TraverseDecl(const Decl* declaration) {
  if (declaration == nullptr) return true;
  const bool isScope = isa<NamespaceDecl, FunctionDecl, TagDecl>(declaration);
  // Bodies that were parsed again lie in other buffers, which only Clang's order of locations bridges.
  if (isScope && token_.isValid() && !holdsToken(*declaration)) return true;
  const auto* named = dyn_cast<NamedDecl>(declaration);
  if (isa<ValueDecl, TypeDecl, NamespaceDecl>(declaration) && !declaration->isImplicit() && named->getDeclName()) {
    const SourceLocation location = named->getLocation().getLocWithOffset(isa<CXXDestructorDecl>(named) ? 1 : 0);
    if (!offer(location, named, isDefinition(*named) ? Role::Definition : Role::Declaration)) return false;
  }
  const llvm::SaveAndRestore around(within_, isScope ? named : within_);
  return ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
}

bool NameWalker::TraverseLambdaExpr(const LambdaExpr* lambda) {
  if (!offer(lambda->getBeginLoc(), lambda->getCallOperator(), Role::Definition)) return false;
  const llvm::SaveAndRestore<const NamedDecl*> around(within_, lambda->getCallOperator());
  return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
}

bool NameWalker::TraverseConstructorInitializer(const CXXCtorInitializer* initializer) {
  return (!initializer->isWritten() ||
          offer(initializer->getMemberLocation(), initializer->getAnyMember(), Role::Reference)) &&
         ConstDynamicRecursiveASTVisitor::TraverseConstructorInitializer(initializer);
}

bool NameWalker::TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc qualifier) {
  const NamespaceBaseDecl* space = qualifier ? qualifier.getAsNamespaceAndPrefix().Namespace : nullptr;
  return (space == nullptr || offer(qualifier.getLocalBeginLoc(), space->getNamespace(), Role::Reference)) &&
         ConstDynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(qualifier);
}

bool NameWalker::VisitCallExpr(const CallExpr* call) {
  callee_ = call->getCallee()->IgnoreParenImpCasts();
  calleeRole_ = isa<CUDAKernelCallExpr>(call) ? Role::Launch : Role::Call;
  return true;
}

bool NameWalker::VisitDeclRefExpr(const DeclRefExpr* reference) {
  return offer(reference->getLocation(), reference->getDecl(), roleOf(reference),
               reference->isNonOdrUse() != NOUR_Unevaluated);
}

bool NameWalker::VisitMemberExpr(const MemberExpr* member) {
  return offer(member->getMemberLoc(), member->getMemberDecl(), roleOf(member));
}

bool NameWalker::VisitCXXConstructExpr(const CXXConstructExpr* construction) {
  return construction->getParenOrBraceRange().isInvalid() || construction->getConstructor()->isImplicit() ||
         offer(construction->getLocation(), construction->getConstructor(), Role::Call);
}

bool NameWalker::VisitOverloadExpr(const OverloadExpr* name) {
  return !name->getName().isIdentifier() ||
         offerAll(name->getNameLoc(), llvm::to_vector_of<const NamedDecl*>(name->decls()), roleOf(name));
}

bool NameWalker::offerAll(SourceLocation location, ArrayRef<const NamedDecl*> candidates, Role role) {
  return llvm::all_of(candidates, [&](const NamedDecl* each) {
    const auto* pattern = dyn_cast<TemplateDecl>(each->getUnderlyingDecl());
    return offer(location, pattern != nullptr ? pattern->getTemplatedDecl() : each->getUnderlyingDecl(), role);
  });
}

bool NameWalker::VisitCXXDependentScopeMemberExpr(const CXXDependentScopeMemberExpr* member) {
  return offerAll(member->getMemberLoc(), resolver_.resolveMemberExpr(member), roleOf(member));
}

bool NameWalker::VisitDependentScopeDeclRefExpr(const DependentScopeDeclRefExpr* name) {
  return offerAll(name->getLocation(), resolver_.resolveDeclRefExpr(name), roleOf(name));
}

bool NameWalker::VisitDesignatedInitExpr(const DesignatedInitExpr* initializer) {
  return llvm::all_of(initializer->designators(), [&](const DesignatedInitExpr::Designator& each) {
    return !each.isFieldDesignator() || offer(each.getFieldLoc(), each.getFieldDecl(), Role::Reference);
  });
}

bool NameWalker::VisitUsingDecl(const UsingDecl* declaration) {
  return offerAll(declaration->getLocation(), llvm::to_vector_of<const NamedDecl*>(declaration->shadows()),
                  Role::Reference);
}

bool NameWalker::VisitUsingDirectiveDecl(const UsingDirectiveDecl* directive) {
  return offer(directive->getIdentLocation(), directive->getNominatedNamespace(), Role::Reference);
}

bool NameWalker::VisitTypeLoc(TypeLoc type) {
  if (const auto tag = type.getAs<TagTypeLoc>()) return offer(tag.getNameLoc(), tag.getDecl(), Role::Reference);
  if (const auto alias = type.getAs<TypedefTypeLoc>())
    return offer(alias.getNameLoc(), alias.getDecl(), Role::Reference);
  if (const auto parameter = type.getAs<TemplateTypeParmTypeLoc>())
    return offer(parameter.getNameLoc(), parameter.getDecl(), Role::Reference);
  if (const auto member = type.getAs<DependentNameTypeLoc>())
    return offerAll(member.getNameLoc(), resolver_.resolveDependentNameType(member.getTypePtr()), Role::Reference);
  const auto specialization = type.getAs<TemplateSpecializationTypeLoc>();
  const TemplateDecl* pattern =
      specialization ? specialization.getTypePtr()->getTemplateName().getAsTemplateDecl() : nullptr;
  return pattern == nullptr || offer(specialization.getTemplateNameLoc(), pattern->getTemplatedDecl(), Role::Reference);
}

NameKind kindOf(const NamedDecl& named) {
  using enum NameKind;
  if (const FunctionDecl* function = named.getAsFunction()) {
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(function)) return Constructor;
    return isa<CXXMethodDecl>(function) ? Method : Function;
  }
  if (named.isTemplateParameter()) return TypeParameter;
  if (isa<ParmVarDecl>(named)) return Parameter;
  if (const auto* variable = dyn_cast<VarDecl>(&named)) return variable->isLocalVarDecl() ? Local : Variable;
  if (isa<BindingDecl>(named)) return Local;
  if (isa<VarTemplateDecl>(named)) return Variable;
  if (isa<FieldDecl, IndirectFieldDecl>(named)) return Field;
  if (isa<EnumConstantDecl>(named)) return Enumerator;
  return isa<NamespaceBaseDecl>(named) ? Namespace : Type;
}

Side sideOf(const NamedDecl& named) {
  if (const FunctionDecl* function = named.getAsFunction()) {
    constexpr std::array sides = {Side::Host, Side::Device, Side::Both, Side::Kernel, Side::Both};
    return sides.at(static_cast<std::size_t>(executionSpace(*function, /*devicePass=*/true).space));
  }
  const auto* variable = dyn_cast<VarDecl>(&named);
  if (variable == nullptr) return Side::None;
  const Memory memory = memorySpace(*variable);
  if (memory != Memory::Host) return memory == Memory::Managed ? Side::Both : Side::Device;
  return variable->isFileVarDecl() && !variable->getType().isConstQualified() ? Side::Host : Side::None;
}

}  // namespace cudals
