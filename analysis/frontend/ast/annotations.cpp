#include "analysis/frontend/ast/annotations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace cudals {

using namespace clang;

namespace {

void add(Specifiers& specifiers, const AnnotateAttr& attribute) {
  const StringRef name = attribute.getAnnotation();
  specifiers.host |= name == "host";
  specifiers.device |= name == "device";
  specifiers.global |= name == "global";
}

/// What nvcc offers on the device although no header says so.
bool isBuiltin(const FunctionDecl& function) {
  if (function.isImplicit()) return !isa<CXXMethodDecl>(function);
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function)) {
    return isInitializerList(method->getParent());
  }
  if (!function.isInStdNamespace() || function.getIdentifier() == nullptr || function.getNumParams() != 1) return false;
  if (function.getName() == "move" || function.getName() == "forward") return true;
  return isInitializerList(function.getParamDecl(0)->getType()->getAsCXXRecordDecl()) &&
         (function.getName() == "begin" || function.getName() == "end");
}

bool isInferred(const FunctionDecl& function, const Specifiers& written) {
  if (function.isImplicit() && !isLambdaCallOperator(&function)) return true;
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  if (!(pattern != nullptr ? pattern : &function)->getFirstDecl()->isExplicitlyDefaulted()) return false;
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return !written.any() || method == nullptr || !method->isVirtual();
}

Space spaceAroundLambda(const CXXRecordDecl& closure, bool devicePass) {
  if (const FunctionDecl* around = enclosingFunction(closure)) {
    const Space space = executionSpace(*around, devicePass).space;
    return space == Space::Kernel ? Space::Device : space;
  }
  const auto* variable = dyn_cast_or_null<VarDecl>(closure.getLambdaContextDecl());
  const bool inInitializerOfHostVariable =
      closure.getDeclContext()->isFileContext() && (variable == nullptr || memorySpace(*variable) == Memory::Host);
  return inInitializerOfHostVariable ? Space::Host : Space::Inferred;
}

/// The template or member that an explicit specialisation takes its space from.
const FunctionDecl* specializedFrom(const FunctionDecl& function) {
  if (function.getTemplateSpecializationKind() != TSK_ExplicitSpecialization) return nullptr;
  if (const FunctionTemplateDecl* primary = function.getPrimaryTemplate()) return primary->getTemplatedDecl();
  return function.getInstantiatedFromMemberFunction();
}

}  // namespace

const AnnotateAttr* findAnnotation(const Decl& declaration, StringRef name) {
  for (const AnnotateAttr* attribute : declaration.specific_attrs<AnnotateAttr>()) {
    if (attribute->getAnnotation() == name) return attribute;
  }
  return nullptr;
}

Specifiers writtenSpecifiers(const Decl& declaration) {
  Specifiers specifiers;
  for (const AnnotateAttr* attribute : declaration.specific_attrs<AnnotateAttr>()) {
    if (!attribute->isInherited()) add(specifiers, *attribute);
  }
  return specifiers;
}

SmallVector<const FunctionDecl*> writtenDeclarations(const FunctionDecl& function) {
  // A member template may be defined anew for one instantiation of its class.
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern(/*ForDefinition=*/true);
  if (pattern == nullptr) pattern = function.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  if (function.getTemplateSpecializationKind() == TSK_ExplicitSpecialization) pattern = nullptr;
  SmallVector<const FunctionDecl*> declarations;
  for (const FunctionDecl* each = (pattern != nullptr ? pattern : &function)->getMostRecentDecl(); each != nullptr;
       each = each->getPreviousDecl()) {
    // Clang declares a specialisation itself before it reads the explicit one, and builtins before their headers.
    const bool isClangs = each->isImplicit() || (each->isFirstDecl() && specializedFrom(*each) != nullptr &&
                                                 each->getMostRecentDecl() != each);
    if (!isClangs) declarations.push_back(each);
  }
  std::ranges::reverse(declarations);
  return declarations;
}

SpaceOfFunction executionSpace(const FunctionDecl& function, bool devicePass) {
  if (function.getLangOpts().OpenCL)
    return {function.hasAttr<DeviceKernelAttr>() ? Space::Kernel : Space::Device, SpaceReason::Written};
  Specifiers all;
  bool someIsBare = false;
  bool isUnchecked = false;
  const auto gather = [&](const Decl& declaration) {
    for (const AnnotateAttr* attribute : declaration.specific_attrs<AnnotateAttr>()) {
      add(all, *attribute);
      isUnchecked |= attribute->getAnnotation() == "unchecked";
    }
  };
  gather(*function.getMostRecentDecl());
  const FunctionDecl* primary = specializedFrom(function);
  for (const FunctionDecl* declaration : writtenDeclarations(function)) {
    gather(*declaration);
    someIsBare |= primary == nullptr && !writtenSpecifiers(*declaration).any();
  }
  if (primary != nullptr) {
    for (const FunctionDecl* declaration : writtenDeclarations(*primary)) gather(*declaration);
  }

  const bool isLambda = isLambdaCallOperator(&function);
  if (all.global && !isLambda) return {Space::Kernel, SpaceReason::Written};
  if (!all.device && isBuiltin(function)) return {Space::HostDevice, SpaceReason::Builtin, true};
  if (isInferred(function, all)) return {Space::Inferred, SpaceReason::Inferred, isUnchecked};
  if (all.device && all.host) return {Space::HostDevice, SpaceReason::Written, isUnchecked};
  // nvcc's device pass takes a bare declaration to add the host side. Its host pass does not.
  if (all.device && someIsBare && devicePass && isInUserCode(*function.getMostRecentDecl())) {
    return {Space::HostDevice, SpaceReason::Merged, isUnchecked};
  }
  if (all.any() && !all.global) return {all.device ? Space::Device : Space::Host, SpaceReason::Written, isUnchecked};
  if (isLambda) return {spaceAroundLambda(*cast<CXXMethodDecl>(function).getParent(), devicePass), SpaceReason::Lambda};
  return {Space::Host, SpaceReason::Default, isUnchecked};
}

Memory memorySpace(const VarDecl& variable) {
  const VarDecl& latest = *variable.getMostRecentDecl();
  if (findAnnotation(latest, "shared") != nullptr) return Memory::Shared;
  if (findAnnotation(latest, "constant") != nullptr) return Memory::Constant;
  if (findAnnotation(latest, "managed") != nullptr) return Memory::Managed;
  if (findAnnotation(latest, "device") != nullptr) return Memory::Global;
  const bool isIndex =
      variable.isExternC() && !isInUserCode(*variable.getFirstDecl()) &&
      llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"}, variable.getName());
  return isIndex ? Memory::Builtin : Memory::Host;
}

const FunctionDecl* enclosingFunction(const Decl& declaration) {
  return dyn_cast_or_null<FunctionDecl>(declaration.getParentFunctionOrMethod(/*LexicalParent=*/true));
}

const FunctionDecl& outermostFunction(const FunctionDecl& function) {
  const FunctionDecl* outer = &function;
  while (const FunctionDecl* around = enclosingFunction(*outer)) outer = around;
  return *outer;
}

SourceLocation whereBodyIsParsed(const FunctionDecl& function, SourceLocation closingBrace) {
  SourceLocation place = closingBrace;
  for (const DeclContext* scope = function.getLexicalParent(); scope->isRecord(); scope = scope->getLexicalParent())
    place = cast<TagDecl>(scope)->getBraceRange().getEnd();
  return place;
}

bool isExtendedLambda(const CXXRecordDecl& closure) {
  if (!closure.isLambda() || findAnnotation(*closure.getLambdaCallOperator(), "device") == nullptr) return false;
  const FunctionDecl* around = enclosingFunction(closure);
  return around != nullptr && runsOnHost(executionSpace(*around, /*devicePass=*/false).space);
}

bool isInitializerList(const CXXRecordDecl* record) {
  return record != nullptr && record->isInStdNamespace() && record->getName() == "initializer_list";
}

bool isInUserCode(const Decl& declaration) {
  const SourceLocation location = declaration.getLocation();
  return location.isValid() && !declaration.getASTContext().getSourceManager().isInSystemHeader(location);
}

}  // namespace cudals
