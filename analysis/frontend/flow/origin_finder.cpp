#include "analysis/frontend/flow/origin_finder.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/constants.h"
#include "analysis/frontend/flow/library_calls.h"

namespace cudals {

using namespace clang;

namespace {

using Kind = Origin::Kind;

std::int64_t identityOf(const void* node) { return static_cast<std::int64_t>(reinterpret_cast<std::intptr_t>(node)); }

/// Without what changes neither its value nor its address.
const Expr& stripped(const Expr& expression) {
  const Expr* inner = expression.IgnoreParens();
  if (const auto* full = dyn_cast<FullExpr>(inner)) return stripped(*full->getSubExpr());
  if (const auto* temporary = dyn_cast<CXXBindTemporaryExpr>(inner)) return stripped(*temporary->getSubExpr());
  if (const auto* omitted = dyn_cast<CXXDefaultArgExpr>(inner)) return stripped(*omitted->getExpr());
  const auto* conversion = dyn_cast<CastExpr>(inner);
  const bool keeps =
      conversion != nullptr &&
      llvm::is_contained({CK_NoOp, CK_BitCast, CK_LValueBitCast, CK_DerivedToBase, CK_UncheckedDerivedToBase,
                          CK_BaseToDerived, CK_ConstructorConversion, CK_IntegralCast},
                         conversion->getCastKind());
  return keeps ? stripped(*conversion->getSubExpr()) : *inner;
}

/// The name of a container's allocator.
StringRef allocatorOf(const CXXRecordDecl& container) {
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&container);
  if (instance == nullptr || !llvm::is_contained({"vector", "vector_base", "basic_string"}, instance->getName()))
    return {};
  const TemplateArgument& last = instance->getTemplateArgs().asArray().back();
  const CXXRecordDecl* allocator =
      last.getKind() == TemplateArgument::Type ? last.getAsType()->getAsCXXRecordDecl() : nullptr;
  return allocator != nullptr && !isInUserCode(*allocator) ? allocator->getName() : "";
}

bool isNewReplaced(ASTContext& context) {
  return llvm::any_of(context.getTranslationUnitDecl()->lookup(context.DeclarationNames.getCXXOperatorName(OO_New)),
                      [](const NamedDecl* each) {
                        return isa<FunctionDecl>(each) &&
                               cast<FunctionDecl>(each)->isReplaceableGlobalAllocationFunction() &&
                               isInUserCode(*each->getMostRecentDecl());
                      });
}

/// The member in which a smart pointer is taken to hold its object.
constexpr llvm::StringLiteral owned = "new.";

bool makesOwnedObject(const CallExpr& call, ASTContext& context) {
  if (libraryNameOf(call) != "make_unique" && libraryNameOf(call) != "make_shared") return false;
  const TemplateArgumentList* arguments = call.getDirectCallee()->getTemplateSpecializationArgs();
  if (!call.getDirectCallee()->isInStdNamespace() || arguments == nullptr || isNewReplaced(context)) return false;
  // The class, or a base of it, may have an `operator new` of its own.
  const CXXRecordDecl* record = arguments->get(0).getAsType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record == nullptr || (record->hasDefinition() && record->getNumBases() == 0 &&
                               llvm::none_of(record->methods(), [](const CXXMethodDecl* each) {
                                 return each->getDeclName().isAnyOperatorNew();
                               }));
}

}  // namespace

const Expr* objectOf(const CallExpr& call) {
  if (const auto* member = dyn_cast<CXXMemberCallExpr>(&call)) return member->getImplicitObjectArgument();
  return isa<CXXOperatorCallExpr>(call) && isa_and_nonnull<CXXMethodDecl>(call.getDirectCallee()) ? call.getArg(0)
                                                                                                  : nullptr;
}

Origin OriginFinder::made(Kind kind, const Expr& maker) {
  return {.kind = kind, .number = identityOf(&maker), .site = spotOf(maker.getSourceRange())};
}

Origin OriginFinder::storageOf(const VarDecl& variable) {
  Kind kind = variable.hasLocalStorage() ? Kind::Stack : Kind::Global;
  if (const Memory memory = variable.hasAttrs() ? memorySpace(variable) : Memory::Host; memory != Memory::Host)
    kind = memory == Memory::Managed ? Kind::Managed : Kind::Symbol;
  return {.kind = kind, .number = identityOf(variable.getCanonicalDecl()), .site = spotOf(variable.getLocation())};
}

Origin OriginFinder::captured(const ValueDecl* variable) const {
  llvm::DenseMap<const ValueDecl*, FieldDecl*> fields;
  FieldDecl* thisField = nullptr;
  cast<CXXMethodDecl>(function_).getParent()->getCaptureFields(fields, thisField);
  const FieldDecl* field = variable != nullptr ? fields.lookup(variable) : thisField;
  if (field == nullptr) return {};
  const Origin place = within({Kind::Parameter, Origin::thisParameter},
                              variable != nullptr ? variable->getNameAsString() + '.' : "this.");
  return field->getType()->isReferenceType() || (variable == nullptr && field->getType()->isPointerType())
             ? memory_.load(place)
             : place;
}

Origin OriginFinder::addressOfName(const ValueDecl& named, const Expr& use) const {
  if (const auto* function = dyn_cast<FunctionDecl>(&named))
    return executionSpace(*function, /*devicePass=*/false).space == Space::Kernel ? Origin()
                                                                                  : made(Kind::HostFunction, use);
  const auto* variable = dyn_cast<VarDecl>(&named);
  if (variable == nullptr) return {};
  if (isLambdaCallOperator(&function_) && variable->hasLocalStorage() &&
      (variable->isInitCapture() || variable->getDeclContext() != &function_))
    return captured(variable);
  return variable->getType()->isReferenceType() ? memory_.load(storageOf(*variable)) : storageOf(*variable);
}

Origin OriginFinder::elementsOf(const CallExpr& call) const {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(call.getDirectCallee());
  const Expr* object = objectOf(call);
  if (method == nullptr || object == nullptr || isInUserCode(*method)) return {};
  const OverloadedOperatorKind operation = method->getOverloadedOperator();
  if (operation == OO_Subscript || operation == OO_Arrow || operation == OO_Star || libraryNameOf(call) == "get") {
    if (const Origin target = memory_.load(within(pointer(*object), owned)); target.kind == Kind::Heap)
      return within(target, "[]");
  }
  if (operation != OO_Subscript && !llvm::is_contained({"data", "c_str", "front", "at"}, libraryNameOf(call)))
    return {};
  if (method->getParent()->getName() == "array") return within(pointer(*object), "[]");
  const StringRef allocator = allocatorOf(*method->getParent());
  if (allocator == "device_allocator" && call.getType()->isRecordType())
    return within(made(Kind::Device, *object), "[]");
  return allocator == "allocator" && !isNewReplaced(function_.getASTContext())
             ? Origin{.kind = Kind::Container, .member = "[]", .site = spotOf(object->getSourceRange())}
             : Origin();
}

Origin OriginFinder::address(const Expr& object) const {
  const Expr& inner = stripped(object);
  if (const auto* name = dyn_cast<DeclRefExpr>(&inner)) return addressOfName(*name->getDecl(), inner);
  if (const auto* member = dyn_cast<MemberExpr>(&inner)) {
    const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
    if (field == nullptr) return addressOfName(*member->getMemberDecl(), inner);
    const Origin place =
        within(pointer(*member->getBase()), field->getParent()->isUnion() ? "[]" : field->getNameAsString() + '.');
    return field->getType()->isReferenceType() ? memory_.load(place) : place;
  }
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&inner)) {
    const auto* index = dyn_cast<IntegerLiteral>(subscript->getIdx()->IgnoreParenImpCasts());
    return within(value(*subscript->getBase()), index != nullptr && index->getValue() == 0 ? "" : "[]");
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(&inner)) return pointer(*unary->getSubExpr());
  if (const auto* binary = dyn_cast<BinaryOperator>(&inner))
    return binary->isAssignmentOp() ? address(*binary->getLHS()) : Origin();
  if (const auto* choice = dyn_cast<ConditionalOperator>(&inner))
    return either(address(*choice->getTrueExpr()), address(*choice->getFalseExpr()));
  if (const auto* call = dyn_cast<CallExpr>(&inner))
    return call->getNumArgs() == 1 && llvm::is_contained({"move", "forward"}, libraryNameOf(*call))
               ? address(*call->getArg(0))
               : elementsOf(*call);
  if (isa<MaterializeTemporaryExpr>(inner)) return made(Kind::Stack, inner);
  return isa<StringLiteral>(inner) ? made(Kind::Literal, inner) : Origin();
}

Origin OriginFinder::number(const Expr& expression) const {
  const auto* binary = dyn_cast<BinaryOperator>(&expression);
  if (binary == nullptr) {
    const std::optional<std::int64_t> known = integerValueOf(expression, function_.getASTContext());
    return known ? Origin{Kind::Number, *known} : Origin();
  }
  const Origin left = value(*binary->getLHS());
  const Origin right = value(*binary->getRHS());
  // Within this range, the types of the operands do not matter.
  const auto isSmall = [](const Origin& each) { return each.kind == Kind::Number && llvm::isUInt<31>(each.number); };
  const std::optional<std::int64_t> result =
      isSmall(left) && isSmall(right) ? calculate(binary->getOpcode(), left.number, right.number) : std::nullopt;
  return result && llvm::isUInt<31>(*result) ? Origin{Kind::Number, *result} : Origin();
}

Origin OriginFinder::converted(const CastExpr& conversion) const {
  const Expr& operand = *conversion.getSubExpr();
  if (conversion.getCastKind() == CK_NullToPointer) return {Kind::Nothing};
  if (conversion.getCastKind() == CK_ArrayToPointerDecay || conversion.getCastKind() == CK_FunctionToPointerDecay)
    return address(operand);
  if (conversion.getCastKind() != CK_LValueToRValue) return {};
  if (const auto* choice = dyn_cast<ConditionalOperator>(&stripped(operand)))
    return either(memory_.load(address(*choice->getTrueExpr())), memory_.load(address(*choice->getFalseExpr())));
  if (!conversion.getType()->isIntegerType()) return memory_.load(address(operand));

  const Origin stored = memory_.load(address(operand));
  return stored.kind == Kind::Number ? stored : number(conversion);
}

Origin OriginFinder::resultOf(const CallExpr& call) const {
  const StringRef name = libraryNameOf(call);
  const FunctionDecl* callee = call.getDirectCallee();
  if (llvm::is_contained({"malloc", "calloc", "realloc", "aligned_alloc"}, name) && callee->isExternC())
    return made(Kind::Heap, call);
  if (name == "raw_pointer_cast" && call.getNumArgs() == 1) {
    const auto* inner = dyn_cast<CallExpr>(call.getArg(0)->IgnoreUnlessSpelledInSource());
    return inner != nullptr ? elementsOf(*inner) : Origin();
  }
  if (callee == nullptr || !isInUserCode(*callee)) return elementsOf(call);
  if (const auto* method = dyn_cast<CXXMethodDecl>(callee); method != nullptr && method->isVirtual()) return {};
  return {.kind = Kind::Returned, .number = collector_.idOf(*callee), .member = "[]"};
}

Origin OriginFinder::value(const Expr& expression) const {
  const Expr& inner = stripped(expression);
  if (inner.isValueDependent() || inner.containsErrors()) return {};
  if (const auto* conversion = dyn_cast<CastExpr>(&inner)) return converted(*conversion);
  if (const auto* choice = dyn_cast<ConditionalOperator>(&inner))
    return either(value(*choice->getTrueExpr()), value(*choice->getFalseExpr()));
  if (inner.getType()->isIntegralOrEnumerationType()) return number(inner);
  if (!inner.getType()->isPointerType()) return {};
  if (const auto* unary = dyn_cast<UnaryOperator>(&inner)) {
    if (unary->isPostfix()) return within(memory_.load(address(*unary->getSubExpr())), "[]");
    return pointer(*unary->getSubExpr());
  }
  if (const auto* binary = dyn_cast<BinaryOperator>(&inner)) {
    const Expr& base = binary->getLHS()->getType()->isPointerType() ? *binary->getLHS() : *binary->getRHS();
    return binary->isAdditiveOp() ? within(value(base), "[]") : Origin();
  }
  if (const auto* call = dyn_cast<CallExpr>(&inner)) return resultOf(*call);
  if (const auto* allocation = dyn_cast<CXXNewExpr>(&inner)) {
    const FunctionDecl* allocator = allocation->getOperatorNew();
    if (allocator == nullptr) return {};
    if (allocator->isReservedGlobalPlacementOperator()) return value(*allocation->getPlacementArg(0));
    return made(allocator->isReplaceableGlobalAllocationFunction() && !isNewReplaced(function_.getASTContext())
                    ? Kind::Heap
                    : Kind::Custom,
                inner);
  }
  if (!isa<CXXThisExpr>(inner)) return {};
  return isLambdaCallOperator(&function_) ? captured(nullptr) : Origin{Kind::Parameter, Origin::thisParameter};
}

void OriginFinder::addMember(Contents& object, StringRef name, const Expr* initializer) const {
  if (initializer == nullptr) return;
  for (auto& [path, each] : contents(*initializer)) object.emplace_back(name.str() + '.' + path, std::move(each));
}

void OriginFinder::addInitializedMembers(const CXXConstructExpr& construction, Contents& object) const {
  const FunctionDecl* definition = nullptr;
  const auto* body = dyn_cast_or_null<CompoundStmt>(construction.getConstructor()->getBody(definition));
  if (body == nullptr || !body->body_empty() || !isInUserCode(*definition)) return;
  for (const CXXCtorInitializer* initializer : cast<CXXConstructorDecl>(definition)->inits()) {
    if (!initializer->isMemberInitializer() || !initializer->getMember()->getType()->isPointerType()) continue;
    const Expr* source = initializer->getInit()->IgnoreUnlessSpelledInSource();
    if (const auto* list = dyn_cast<InitListExpr>(source); list != nullptr && list->getNumInits() == 1)
      source = list->getInit(0)->IgnoreImplicit();
    const auto* name = dyn_cast<DeclRefExpr>(source);
    const auto* parameter = name != nullptr ? dyn_cast<ParmVarDecl>(name->getDecl()) : nullptr;
    if (parameter != nullptr && parameter->getType()->isPointerType()) {
      addMember(object, initializer->getMember()->getName(), construction.getArg(parameter->getFunctionScopeIndex()));
    } else if (isa<CXXNewExpr>(source) && cast<CXXNewExpr>(source)->getNumPlacementArgs() == 0) {
      addMember(object, initializer->getMember()->getName(), source);
    }
  }
}

Contents OriginFinder::constructed(const CXXConstructExpr& construction) const {
  const CXXConstructorDecl& constructor = *construction.getConstructor();
  Contents object;
  if (constructor.isCopyOrMoveConstructor() && !constructor.isUserProvided()) {
    const auto* name = dyn_cast<DeclRefExpr>(&stripped(*construction.getArg(0)));
    const auto* original = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    const bool isFixed = original != nullptr && original->isFileVarDecl() && original->getType().isConstQualified() &&
                         original->hasInit();
    object =
        isFixed && isDim3(original->getType()) && !isa<DeclRefExpr>(original->getInit()->IgnoreUnlessSpelledInSource())
            ? contents(*original->getInit())
            : memory_.contentsAt(address(*construction.getArg(0)));
  } else if (isDim3(construction.getType()) && construction.getNumArgs() == 3) {
    for (const auto& [axis, size] : llvm::zip(std::array{"x.", "y.", "z."}, construction.arguments()))
      object.emplace_back(axis, value(*size));
  } else {
    addInitializedMembers(construction, object);
  }
  if (constructor.getParent()->isPolymorphic())
    object.emplace_back(virtualTable, made(Kind::VirtualTable, construction));
  return object;
}

Contents OriginFinder::contents(const Expr& initializer) const {
  if (initializer.isGLValue() || initializer.getType()->isPointerType()) return {{"", pointer(initializer)}};
  const CXXRecordDecl* record = initializer.getType()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->isUnion()) return {};
  const Expr& inner = stripped(initializer);
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&inner)) return constructed(*construction);
  if (const auto* call = dyn_cast<CallExpr>(&inner);
      call != nullptr && makesOwnedObject(*call, function_.getASTContext()))
    return {{owned.str(), made(Kind::Heap, inner)}};
  Contents object;
  if (const auto* list = dyn_cast<InitListExpr>(&inner);
      list != nullptr && list->getNumInits() >= record->getNumBases()) {
    if (list->isTransparent()) return contents(*list->getInit(0));
    if (llvm::any_of(record->fields(), std::mem_fn(&FieldDecl::isUnnamedBitField))) return {};
    for (const auto& [field, each] : llvm::zip(record->fields(), list->inits().drop_front(record->getNumBases())))
      addMember(object, field->getName(), each);
  } else if (const auto* lambda = dyn_cast<LambdaExpr>(&inner)) {
    for (const auto& [capture, each] : llvm::zip(lambda->captures(), lambda->capture_inits()))
      addMember(object, capture.capturesVariable() ? capture.getCapturedVar()->getName() : "this", each);
  }
  return object;
}

}  // namespace cudals
