// What nvcc restricts in the declarations of functions, kernels above all.
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/hidden_types.h"
#include "analysis/frontend/collect/collector.h"

namespace cudals {

using namespace clang;

namespace {

using enum ConstructKind;

void collectKernelForm(const FunctionDecl& kernel, std::vector<Construct>& constructs) {
  const auto add = [&](bool applies, ConstructKind kind, SourceRange related = {}) {
    if (applies) constructs.push_back({kind, spotOf(kernel.getLocation()), {}, spotOf(related)});
  };
  const QualType result = kernel.getDeclaredReturnType();
  const bool deduces = result->getContainedDeducedType() != nullptr;
  add(deduces, KernelDeducesReturn, kernel.getReturnTypeSourceRange());
  add(!deduces && !result->isVoidType() && !result->isDependentType(), KernelReturnsValue);
  add(isa<CXXMethodDecl>(kernel), KernelIsMember);
  add(kernel.getFriendObjectKind() != Decl::FOK_None && kernel.isThisDeclarationADefinition(),
      KernelIsFriendDefinition);
  add(kernel.isOverloadedOperator(), KernelIsOperator);
  add(kernel.isConstexpr(), KernelIsConstexpr, {kernel.getInnerLocStart(), kernel.getLocation()});
  add(kernel.isInlineSpecified() && !kernel.hasAttr<AlwaysInlineAttr>(), KernelIsInline,
      {kernel.getInnerLocStart(), kernel.getLocation()});
  add(kernel.isVariadic(), KernelIsVariadic);
  add(kernel.getExceptionSpecSourceRange().isValid(), KernelHasExceptionSpecification,
      kernel.getExceptionSpecSourceRange());
  const Specifiers written = writtenSpecifiers(kernel);
  add(written.global && (written.host || written.device), KernelHasOtherSpace);
  add(findAnnotation(kernel, "launch_bounds") != nullptr && findAnnotation(kernel, "maxnreg") != nullptr,
      LaunchBoundsWithRegisterLimit);
  if (const FunctionTemplateDecl* pattern = kernel.getDescribedFunctionTemplate()) {
    add(llvm::any_of(pattern->getTemplateParameters()->asArray().drop_back(),
                     [](const NamedDecl* parameter) { return parameter->isTemplateParameterPack(); }),
        KernelPackIsNotLast);
  }
  if (const AnnotateAttr* cluster = findAnnotation(kernel, "cluster_dims");
      cluster != nullptr && !kernel.isDependentContext()) {
    constructs.push_back({ClusterDimensions, spotOf(cluster->getLocation())});
  }
}

void collectParameters(const FunctionDecl& declaration, Function& function) {
  const ASTContext& context = declaration.getASTContext();
  const bool isKernel = function.space == Space::Kernel;
  std::uint64_t& bytes = function.details.limits.parameterBytes;
  for (const ParmVarDecl* parameter : declaration.parameters()) {
    const QualType type = parameter->getType();
    const auto add = [&](bool applies, ConstructKind kind) {
      if (!applies) return;
      function.details.constructs.push_back(
          {kind, spotOf(parameter->getLocation()), parameter->getNameAsString(), spotOf(parameter->getBeginLoc())});
    };
    collectIgnoredAnnotations(*parameter, function.details.constructs);
    if (findAnnotation(*parameter, "grid_constant") != nullptr) {
      add(isKernel, GridConstant);
      add(!isKernel, GridConstantOutsideKernel);
      add(isKernel && type->isReferenceType(), GridConstantIsReference);
      add(isKernel && !type->isReferenceType() && !type.isConstQualified() && !type->isDependentType(),
          GridConstantIsMutable);
    }
    if (!isKernel || type->isDependentType()) continue;
    add(type->isRValueReferenceType(), KernelTakesRvalueReference);
    add(isInitializerList(type->getAsCXXRecordDecl()), KernelTakesInitializerList);
    add(ASTContext::hasSameType(parameter->getOriginalType(), context.getBuiltinVaListType()) &&
            !context.getBuiltinVaListType()->isPointerType(),
        KernelTakesVaList);
    const QualType passed = type->isReferenceType() ? context.VoidPtrTy : type;
    if (passed->isIncompleteType() || parameter->isInvalidDecl()) continue;
    const TypeInfoChars layout = context.getTypeInfoInChars(passed);
    bytes = llvm::alignTo(bytes, layout.Align.getQuantity()) + layout.Width.getQuantity();
  }
}

void collectLaunchBounds(const FunctionDecl& declaration, Function& function) {
  const AnnotateAttr* bounds = findAnnotation(declaration, "launch_bounds");
  if (bounds == nullptr) return;
  if (function.space != Space::Kernel) {
    function.details.constructs.push_back({LaunchBoundsOutsideKernel, spotOf(bounds->getLocation())});
    return;
  }
  KernelLimits& limits = function.details.limits;
  limits.launchBoundsSpot = spotOf(bounds->getLocation());
  for (const Expr* argument : bounds->args()) {
    Expr::EvalResult value;
    if (argument->isValueDependent() || !argument->EvaluateAsInt(value, declaration.getASTContext())) break;
    limits.launchBounds.push_back(value.Val.getInt().tryExtValue().value_or(0));
  }
}

void collectTemplateArguments(const FunctionDecl& kernel, Function& function, Collector& collector) {
  const TemplateArgumentList* arguments = kernel.getTemplateSpecializationArgs();
  const std::optional<HiddenType> hidden = arguments != nullptr ? findHiddenType(arguments->asArray()) : std::nullopt;
  if (!hidden) return;
  constexpr std::array kinds = {KernelArgumentIsHostLambda, KernelArgumentIsLocal, KernelArgumentIsPrivate,
                                KernelArgumentIsUnnamed};
  Construct construct{kinds.at(static_cast<std::size_t>(hidden->why)),
                      {},
                      hidden->type->getNameAsString(),
                      spotOf(hidden->type->getLocation())};
  if (hidden->why == HiddenType::Why::HostLambda) {
    construct.lambda = collector.idOf(*cast<CXXRecordDecl>(hidden->type)->getLambdaCallOperator());
  }
  function.details.constructs.push_back(std::move(construct));
}

/// The first parameter that only one of two declarations marks.
const ParmVarDecl* differingGridConstant(const FunctionDecl& earlier, const FunctionDecl& later) {
  const auto isMarked = [](const ParmVarDecl* parameter) {
    return llvm::any_of(parameter->specific_attrs<AnnotateAttr>(), [](const AnnotateAttr* each) {
      return !each->isInherited() && each->getAnnotation() == "grid_constant";
    });
  };
  for (const auto& [first, second] : llvm::zip(earlier.parameters(), later.parameters())) {
    if (isMarked(first) != isMarked(second)) return second;
  }
  return nullptr;
}

void collectRedeclarations(const FunctionDecl& declaration, Function& function, unsigned gccVersion) {
  const SmallVector<const FunctionDecl*> written = writtenDeclarations(declaration);
  const bool isSpecialization = declaration.getTemplateSpecializationKind() == TSK_ExplicitSpecialization;
  for (const FunctionDecl* each : written) {
    const Spot name = spotOf(each->getLocation());
    if (written.size() > 1 && !isSpecialization) {
      function.details.redeclarations.push_back({name, writtenSpecifiers(*each), isInUserCode(*each)});
    }
    const ParmVarDecl* differing = differingGridConstant(*written.front(), *each);
    if (differing != nullptr && !isSpecialization && function.space == Space::Kernel) {
      function.details.constructs.push_back({GridConstantDiffers, spotOf(differing->getLocation())});
    }
    const bool specializes = isSpecialization || each->getDependentSpecializationInfo() != nullptr;
    if (specializes && gccVersion != 0 && each->getLexicalDeclContext()->isRecord() &&
        each->getFriendObjectKind() == Decl::FOK_None) {
      function.details.constructs.push_back({SpecializationInClass, name});
    }
  }
  if (function.space == Space::Inferred && isa<CXXMethodDecl>(declaration) && !written.empty() &&
      writtenSpecifiers(*written.front()).any()) {
    function.details.constructs.push_back({AnnotationOnDefaulted, spotOf(written.front()->getLocation())});
  }
}

}  // namespace

void collectSignature(const FunctionDecl& declaration, Function& function, Collector& collector) {
  if (declaration.isInvalidDecl() || declaration.isImplicit()) return;
  if (function.space == Space::Kernel) collectTemplateArguments(declaration, function, collector);
  collectParameters(declaration, function);
  if (!function.inUserCode) return;
  collectLaunchBounds(declaration, function);
  if (function.space == Space::Kernel) collectKernelForm(declaration, function.details.constructs);
  if (declaration.isMain() && function.space != Space::Host)
    function.details.constructs.push_back({KernelIsMain, function.spot});
  if (!function.isInstantiation) collectRedeclarations(declaration, function, collector.gccVersion());
  if (const auto* method = dyn_cast<CXXMethodDecl>(&declaration)) {
    for (const CXXMethodDecl* base : method->getCanonicalDecl()->overridden_methods()) {
      function.details.overridden.push_back(collector.idOf(*base));
    }
  }
}

void collectIgnoredAnnotations(const Decl& declaration, std::vector<Construct>& constructs) {
  for (const AnnotateAttr* attribute : declaration.specific_attrs<AnnotateAttr>()) {
    const StringRef name = attribute->getAnnotation();
    const bool isForFunctions = name == "host" || name == "global";
    const bool isForVariables = name == "shared" || name == "constant" || name == "managed";
    const bool isFunction = isa<FunctionDecl>(declaration);
    const bool isVariable = isa<VarDecl>(declaration) && !isa<ParmVarDecl>(declaration);
    const bool applies = (isFunction && !isForVariables) || (isVariable && !isForFunctions);
    if ((isForFunctions || isForVariables || name == "device") && !applies && !attribute->isInherited()) {
      constructs.push_back({AnnotationIgnored, spotOf(attribute->getLocation()), ("__" + name + "__").str()});
    }
  }
}

}  // namespace cudals
