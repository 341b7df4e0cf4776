#include "analysis/frontend/query/call_shape.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/errors/repair.h"

namespace cudals {

using namespace clang;

namespace {

ValueType describeType(QualType written, const ASTContext& context) {
  using enum ValueType::Kind;
  written = written.getNonReferenceType().getUnqualifiedType();
  ValueType type{.spelling = written.getAsString(context.getPrintingPolicy()),
                 .canonical = written.getCanonicalType().getUnqualifiedType().getAsString(context.getPrintingPolicy()),
                 .isPointer = written->isPointerType()};
  const QualType value = type.isPointer ? written->getPointeeType() : written;
  const CXXRecordDecl* record = value->getAsCXXRecordDecl();
  if (value->isDependentType() || value->isIncompleteType()) return type;
  if (const auto* vector = written->getAs<ExtVectorType>()) {
    std::string element = vector->getElementType().getCanonicalType().getAsString(context.getPrintingPolicy());
    if (element.starts_with("unsigned ")) element.replace(0, StringRef("unsigned ").size(), "u");
    type.spelling = element + std::to_string(vector->getNumElements());
    type.bits = context.getTypeSize(written) + 64;
  }
  if (value->isIntegralOrUnscopedEnumerationType()) type.kind = value->isSignedIntegerType() ? Signed : Unsigned;
  if (value->isRealFloatingType()) type.kind = Floating;
  if (record != nullptr && (record->getName() == "__half" || record->getName() == "__nv_bfloat16")) type.kind = Half;
  if (type.kind != Other) type.bits = context.getTypeSize(value);
  return type;
}

Argument describeArgument(const Expr& converted, const ASTContext& context) {
  const Expr& written = *converted.IgnoreUnlessSpelledInSource();
  if (const auto* call = dyn_cast<CallExpr>(&written); call != nullptr && call->getDirectCallee() != nullptr &&
                                                       isRepairHelper(*call->getDirectCallee()) &&
                                                       call->getType()->isRecordType())
    return describeArgument(*call->getArg(0), context);
  Argument argument{spotOf(converted.getSourceRange()), describeType(written.getType(), context)};
  Expr::EvalResult result;
  if (written.isValueDependent() || written.containsErrors() || !written.EvaluateAsRValue(result, context))
    return argument;
  constexpr unsigned exactBits = 53;
  if (result.Val.isInt() && result.Val.getInt().getSignificantBits() <= exactBits) {
    argument.value = static_cast<double>(result.Val.getInt().getExtValue());
  } else if (result.Val.isFloat() && argument.type.bits <= 64) {
    argument.value = result.Val.getFloat().convertToDouble();
  }
  return argument;
}

void addNamedTypes(const Stmt* code, const ASTContext& context, std::vector<std::string>& types) {
  if (code == nullptr) return;
  for (const Stmt* child : code->children()) addNamedTypes(child, context, types);
  // A chain of `auto` variables may double the work at each step.
  constexpr std::size_t mostTypes = 1000;
  if (!isa<DeclRefExpr, MemberExpr>(code) || types.size() > mostTypes) return;
  types.push_back(cast<Expr>(code)->getType().getAsString(context.getPrintingPolicy()));
  const auto* named = dyn_cast_or_null<DeclaratorDecl>(cast<Expr>(code)->getReferencedDeclOfCallee());
  if (named == nullptr || !isInUserCode(*named)) return;
  // The tree has forgotten the macros in a type.
  const SourceManager& sources = context.getSourceManager();
  const CharSourceRange written = sources.getExpansionRange({named->getTypeSpecStartLoc(), named->getTypeSpecEndLoc()});
  types.push_back(Lexer::getSourceText(written, sources, context.getLangOpts()).str());
  const auto* variable = dyn_cast<VarDecl>(named);
  if (variable != nullptr && variable->getType()->getContainedDeducedType() != nullptr && variable->hasInit() &&
      sources.isBeforeInTranslationUnit(variable->getEndLoc(), code->getBeginLoc()))
    addNamedTypes(variable->getInit(), context, types);
}

class CallFinder : public ConstDynamicRecursiveASTVisitor {
 public:
  CallFinder(const ASTContext& context, Spot spot, bool devicePass)
      : context_(context), spot_(spot), devicePass_(devicePass) {}

  bool VisitImplicitCastExpr(const ImplicitCastExpr* conversion) override {
    if (conversion->getCastKind() == CK_LValueToRValue) lastRead_ = conversion->getSubExpr()->IgnoreParens();
    return true;
  }

  bool VisitCallExpr(const CallExpr* call) override {
    const auto* name = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
    if (name == nullptr || name->getLocation() != firstOf(spot_) || isa<CXXOperatorCallExpr>(call)) return true;
    CallShape& shape = start(*name, {call->getArgs(), call->getNumArgs()});
    shape.result = describeType(call->getType(), context_);
    shape.isOnlyRead = call == lastRead_ || call->isPRValue();
    shape.isToStandard = !isInUserCode(*name->getDecl()) && name->getDecl()->isInStdNamespace();
    shape.isDependent = call->isInstantiationDependent();
    for (const NamedDecl* sibling :
         name->getFoundDecl()->getDeclContext()->getRedeclContext()->lookup(name->getNameInfo().getName())) {
      addOverload(*sibling, shape);
    }
    return false;
  }

  bool VisitRecoveryExpr(const RecoveryExpr* broken) override {
    const ArrayRef<const Expr*> parts = broken->subExpressions();
    const auto* name = parts.empty() ? nullptr : dyn_cast<UnresolvedLookupExpr>(parts.front()->IgnoreParens());
    if (name == nullptr || (name->getNameLoc() != firstOf(spot_) && name->getBeginLoc() != firstOf(spot_))) return true;
    CallShape& shape = start(*name, parts.drop_front());
    for (const NamedDecl* candidate : name->decls()) addOverload(*candidate, shape);
    return false;
  }

  std::optional<CallShape> take() { return std::move(found_); }

 private:
  CallShape& start(const Expr& name, ArrayRef<const Expr*> arguments) {
    CallShape& shape = found_.emplace(CallShape{.callee = spotOf(name.getSourceRange())});
    for (const Expr* argument : arguments) {
      if (!isa<CXXDefaultArgExpr>(argument)) shape.arguments.push_back(describeArgument(*argument, context_));
      addNamedTypes(argument, context_, shape.namedTypes);
    }
    return shape;
  }

  void addOverload(const NamedDecl& candidate, CallShape& shape) {
    const auto* function = dyn_cast<FunctionDecl>(candidate.getUnderlyingDecl());
    if (function == nullptr || function->isInvalidDecl() || function->isDeleted() ||
        function->getNumParams() != shape.arguments.size() || !seen_.insert(function->getCanonicalDecl()).second) {
      return;
    }
    Overload overload{.space = executionSpace(*function, devicePass_).space,
                      .result = describeType(function->getReturnType(), context_),
                      .isLibrarys = !isInUserCode(*function)};
    for (const ParmVarDecl* parameter : function->parameters())
      overload.parameters.push_back(describeType(parameter->getType(), context_));
    overload.signature =
        function->getNameAsString() + "(" +
        llvm::join(llvm::map_range(overload.parameters, [](const ValueType& t) { return t.spelling; }), ", ") + ")";
    shape.overloads.push_back(std::move(overload));
  }

  const ASTContext& context_;
  Spot spot_;
  bool devicePass_;
  const Expr* lastRead_ = nullptr;
  std::optional<CallShape> found_;
  llvm::SmallPtrSet<const Decl*, 8> seen_;
};

}  // namespace

std::optional<CallShape> findCall(const Decl& caller, Spot spot, bool devicePass) {
  CallFinder finder(caller.getASTContext(), spot, devicePass);
  const auto* function = dyn_cast<FunctionDecl>(&caller);
  finder.TraverseStmt(function != nullptr ? function->getBody() : cast<VarDecl>(caller).getInit());
  std::optional<CallShape> shape = finder.take();
  if (shape) {
    if (const FunctionDecl* pattern = function != nullptr ? function->getTemplateInstantiationPattern() : nullptr;
        pattern != nullptr && pattern != function) {
      // A call that depends on the template's parameters is not resolved in the template itself.
      const std::optional<CallShape> written = findCall(*pattern, spot, devicePass);
      shape->isDependent = !written || written->isDependent;
    } else if (function == nullptr && isTemplateInstantiation(cast<VarDecl>(caller).getTemplateSpecializationKind())) {
      shape->isDependent = true;
    }
    // The order of lookup depends on what came from a precompiled header.
    const auto rank = [](const Overload& overload) {
      unsigned bits = 0;
      for (const ValueType& parameter : overload.parameters) bits += parameter.bits;
      return std::pair(bits, StringRef(overload.signature));
    };
    llvm::sort(shape->overloads, [&](const Overload& a, const Overload& b) { return rank(a) < rank(b); });
  }
  return shape;
}

}  // namespace cudals
