// Walks a body for its calls, written or implied, its uses of variables and its restricted constructs.
#include <clang/AST/ASTLambda.h>
#include <clang/AST/CXXInheritance.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ExprConcepts.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Lex/Lexer.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/constants.h"
#include "analysis/frontend/ast/dead_code.h"
#include "analysis/frontend/collect/asm_facts.h"
#include "analysis/frontend/collect/collector.h"

namespace cudals {

using namespace clang;

namespace {

/// What the surrounding code does with an expression.
struct Usage {
  Circumstances when;
  /// Absent where the value is thrown away.
  std::optional<Access> access = Access::Address;
  bool isPart = false;
  /// An element of a constant array is read from memory, and not folded.
  bool needsArray = false;
  /// A temporary here becomes another object, and is destroyed as that.
  bool becomesObject = false;

  [[nodiscard]] Usage as(std::optional<Access> newAccess) const { return {.when = when, .access = newAccess}; }
  [[nodiscard]] Usage inner() const { return as(Access::Address); }
  [[nodiscard]] Usage object() const { return {.when = when, .becomesObject = true}; }
  [[nodiscard]] Usage part() const {
    Usage usage = *this;
    usage.isPart = true;
    usage.becomesObject = false;
    return usage;
  }
  /// nvcc still checks a statement that a constant condition rules out, but it drops such an operand.
  [[nodiscard]] Usage ruledOut(bool isDropped) const {
    Usage usage = *this;
    usage.when.dead = true;
    usage.when.constant |= isDropped;
    return usage;
  }
  [[nodiscard]] Usage constant() const {
    Usage usage = inner();
    usage.when.constant = true;
    return usage;
  }
};

/// GCC's built-ins that nvcc has no device code for.
bool isHostBuiltin(StringRef name) {
  return name.starts_with("__sync_") || name.starts_with("__builtin_bswap") || name.starts_with("__builtin_ctz") ||
         llvm::is_contained({"__builtin_strlen", "__builtin_memcmp", "__builtin_prefetch", "__builtin_trap",
                             "__builtin_add_overflow", "__builtin_sub_overflow", "__builtin_mul_overflow"},
                            name);
}

bool hasVirtualDestructor(QualType type) {
  const CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  const CXXDestructorDecl* destructor =
      record != nullptr && record->hasDefinition() ? record->getDestructor() : nullptr;
  return destructor != nullptr && destructor->isVirtual();
}

class BodyWalker {
 public:
  BodyWalker(const ASTContext& context, Function& function, Collector& collector)
      : context_(context), function_(function), collector_(collector), isDetailed_(function.isExamined) {}

  void walkFunction(const FunctionDecl& definition) {
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&definition)) {
      for (const CXXCtorInitializer* initializer : constructor->inits())
        walkInitializer(initializer->getInit(), Usage().object());
      addVirtualTable(*constructor->getParent());
    }
    walk(definition.getBody(), {});
    if (isa<CXXDestructorDecl>(definition) && !function_.isPattern) {
      const CXXRecordDecl& record = *cast<CXXMethodDecl>(definition).getParent();
      for (const FieldDecl* field : record.fields()) {
        if (!record.isUnion()) addDestruction(field->getType(), definition.getLocation(), {});
      }
      for (const CXXBaseSpecifier& base : record.bases()) addDestruction(base.getType(), definition.getLocation(), {});
    }
  }

  void walkInitializer(const Expr* initializer, Usage usage) {
    const llvm::SaveAndRestore inside(isInInitializer_, true);
    walk(initializer, usage);
  }

  /// nvcc does not check this call, but the destructor needs its host side for it.
  void addDestructionAtExit(const VarDecl& variable) {
    if (function_.space == Space::Host)
      addDestruction(variable.getType(), variable.getLocation(), {.when = {.borrowed = true}});
  }

  void walk(const Stmt* statement, Usage usage) {
    if (statement == nullptr) return;
    if (const auto* expression = dyn_cast<Expr>(statement)) {
      if (walkObjectExpression(*expression, usage) || walkAccess(*expression, usage)) return;
    } else if (walkStatement(*statement, usage)) {
      return;
    }
    if (isa<CXXThrowExpr>(statement)) addConstruct(ConstructKind::Throw, *statement);
    if (isa<CXXTryStmt>(statement)) addConstruct(ConstructKind::Try, *statement);
    if (const auto* atomic = dyn_cast<AtomicExpr>(statement))
      addConstruct(ConstructKind::HostBuiltin, *atomic, atomic->getOpAsString());
    if (isa<AddrLabelExpr>(statement)) addConstruct(ConstructKind::LabelAddress, *statement);
    for (const Stmt* child : statement->children()) walk(child, isa<Expr>(statement) ? usage.inner() : usage.as({}));
  }

 private:
  /// Finds the expressions inside a written type: array bounds and template arguments.
  class TypeWalker : public ConstDynamicRecursiveASTVisitor {
   public:
    TypeWalker(BodyWalker& walker, Usage usage) : walker_(walker), usage_(usage) {}
    bool TraverseStmt(const Stmt* statement) override {
      walker_.walk(statement, usage_);
      return true;
    }
    bool TraverseDecltypeTypeLoc(DecltypeTypeLoc /*type*/, bool /*qualifier*/) override { return true; }
    bool TraverseTypeOfExprTypeLoc(TypeOfExprTypeLoc /*type*/, bool /*qualifier*/) override { return true; }
    bool TraverseType(QualType /*type*/, bool /*qualifier*/) override { return true; }

   private:
    BodyWalker& walker_;
    Usage usage_;
  };

  // Each of these three returns whether it has dealt with the node and all below it.

  bool walkStatement(const Stmt& statement, Usage usage) {
    if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
      for (const Decl* declaration : declarations->decls()) walkDeclaration(*declaration, usage);
    } else if (const auto* branch = dyn_cast<IfStmt>(&statement)) {
      walkIf(*branch, usage);
    } else if (const auto* block = dyn_cast<CompoundStmt>(&statement)) {
      walkBlock(*block, usage.as({}));
    } else if (isDetailed_ && hasRuledOutPart(statement, context_)) {
      usage.when.dead = true;
      for (const Stmt* child : statement.children()) walk(child, usage.as({}));
    } else if (const auto* loop = dyn_cast<CXXForRangeStmt>(&statement)) {
      for (const Stmt* child : statement.children()) {
        Usage part = usage.as({});
        part.when.implied = child == loop->getBeginStmt() || child == loop->getEndStmt();
        walk(child, part);
      }
    } else if (const auto* result = dyn_cast<ReturnStmt>(&statement)) {
      walk(result->getRetValue(), usage.object());
    } else if (std::optional<AsmParts> parts = asmPartsOf(statement)) {
      for (const auto& [constraint, operand] : parts->operands) {
        const bool isOutput = constraint.starts_with("=") || constraint.starts_with("+");
        const Access read = operand->getType()->isArrayType() && constraint != "C" ? Access::Address : Access::Read;
        walk(operand, constraint == "C" ? usage.constant() : usage.as(isOutput ? Access::Write : read));
      }
      if (isDetailed_) function_.details.asmStatements.push_back(describeAsm(*parts, usage.when, context_));
    } else {
      return false;
    }
    return true;
  }

  /// Calls, and the making and ending of objects.
  bool walkObjectExpression(const Expr& expression, Usage usage) {
    if (const auto* call = dyn_cast<CallExpr>(&expression)) {
      walkCall(*call, usage);
    } else if (const auto* construction = dyn_cast<CXXConstructExpr>(&expression)) {
      walkConstruction(*construction, usage);
    } else if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(&expression)) {
      addCall(inherited->getConstructor(), CallKind::Construction, inherited->getLocation(), usage);
    } else if (const auto* temporary = dyn_cast<CXXBindTemporaryExpr>(&expression)) {
      walk(temporary->getSubExpr(), usage);
      if (!usage.becomesObject) addDestruction(temporary->getType(), temporary->getExprLoc(), usage);
    } else if (const auto* allocation = dyn_cast<CXXNewExpr>(&expression)) {
      addCall(allocation->getOperatorNew(), CallKind::Operator, allocation->getBeginLoc(), usage);
      noteSpelledOut(allocation->getInitializer());
      for (const Stmt* child : allocation->children()) walk(child, usage.object());
    } else if (const auto* release = dyn_cast<CXXDeleteExpr>(&expression)) {
      walk(release->getArgument(), usage.inner());
      // In device code, nvcc does not check a destructor that is called through the virtual table.
      if (!runsOnDevice(function_.space) || !hasVirtualDestructor(release->getDestroyedType()))
        addDestruction(release->getDestroyedType(), release->getBeginLoc(), usage);
      addCall(release->getOperatorDelete(), CallKind::Operator, release->getBeginLoc(), usage);
    } else if (const auto* list = dyn_cast<InitListExpr>(&expression)) {
      for (const Expr* element : list->inits()) walk(element, usage.object());
      walk(list->getArrayFiller(), usage.object());
    } else if (const auto* lambda = dyn_cast<LambdaExpr>(&expression)) {
      for (const Expr* capture : lambda->capture_inits()) walk(capture, usage.object());
      addCall(lambda->getCallOperator(), CallKind::Definition, lambda->getBeginLoc(), usage);
      if (isDetailed_) collectLambda(*lambda, function_.details.constructs);
    } else if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(expression)) {
      const auto* argument = dyn_cast<CXXDefaultArgExpr>(&expression);
      usage.when.borrowed = true;
      const SourceLocation use =
          argument != nullptr ? argument->getUsedLocation() : cast<CXXDefaultInitExpr>(expression).getUsedLocation();
      const llvm::SaveAndRestore borrowing(borrowedAt_, borrowedAt_.isValid() ? borrowedAt_ : use);
      walk(argument != nullptr ? argument->getExpr() : cast<CXXDefaultInitExpr>(expression).getExpr(), usage);
    } else {
      return false;
    }
    return true;
  }

  /// What decides whether a variable is read, written or has its address taken.
  bool walkAccess(const Expr& expression, Usage usage) {
    if (const auto* reference = dyn_cast<DeclRefExpr>(&expression)) {
      if (reference->isNonOdrUse() != NOUR_Unevaluated) addUse(*reference->getDecl(), reference->getLocation(), usage);
      walkName(*reference, usage);
    } else if (const auto* conversion = dyn_cast<CastExpr>(&expression)) {
      walkCast(*conversion, usage);
    } else if (const auto* member = dyn_cast<MemberExpr>(&expression)) {
      const bool isField = isa<FieldDecl>(member->getMemberDecl());
      const Usage object = isField ? usage.part() : usage.as({});
      walk(member->getBase(), member->isArrow() ? usage.inner() : object);
      if (!isField) addUse(*member->getMemberDecl(), member->getMemberLoc(), usage);
    } else if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&expression)) {
      Usage element = usage.part();
      // nvcc folds an element of a static member anywhere, and that of another array only in an initialiser.
      if (const VarDecl* array = isDetailed_ ? constantArrayOf(*subscript->getBase()) : nullptr) {
        element.needsArray |= !isConstant(*subscript->getIdx()) ||
                              (!isInInitializer_ && !usage.when.borrowed && array->getType()->isArrayType() &&
                               array->isFileVarDecl() && !array->isStaticDataMember());
      }
      walk(subscript->getBase(), element);
      walk(subscript->getIdx(), usage.inner());
    } else if (const auto* binary = dyn_cast<BinaryOperator>(&expression)) {
      const Usage left = binary->isCommaOp() ? usage.as({}) : usage.inner();
      walk(binary->getLHS(), binary->isAssignmentOp() ? usage.as(Access::Write) : left);
      Usage right = binary->isCommaOp() ? usage : usage.inner();
      if (isDetailed_ && binary->isLogicalOp() &&
          truthOf(binary->getLHS(), context_) == (binary->getOpcode() == BO_LOr))
        right = right.ruledOut(dropsOperand(*binary->getLHS(), context_));
      walk(binary->getRHS(), right);
    } else if (const auto* unary = dyn_cast<UnaryOperator>(&expression)) {
      if (const auto* named = dyn_cast<DeclRefExpr>(unary->getSubExpr()->IgnoreParens());
          named != nullptr && unary->getOpcode() == UO_AddrOf) {
        const auto* variable = dyn_cast<VarDecl>(named->getDecl());
        if (variable != nullptr && variable->hasExternalStorage() && memorySpace(*variable) == Memory::Builtin) {
          addConstruct(ConstructKind::AddressOfIndex, *unary, variable->getName());
        }
      }
      const Usage operand = unary->getOpcode() == UO_Deref ? usage.part() : usage.inner();
      walk(unary->getSubExpr(), unary->isIncrementDecrementOp() ? usage.as(Access::Write) : operand);
    } else if (const auto* choice = dyn_cast<ConditionalOperator>(&expression)) {
      walk(choice->getCond(), usage.inner());
      walkBranches(choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr(), /*areOperands=*/true, usage);
    } else if (const auto* folded = dyn_cast<ConstantExpr>(&expression)) {
      walk(folded->getSubExpr(), usage.constant());
    } else if (isa<ParenExpr, ExprWithCleanups, SubstNonTypeTemplateParmExpr>(expression)) {
      walk(*expression.child_begin(), usage);
    } else if (isa<CXXTypeidExpr>(expression)) {
      addConstruct(ConstructKind::Typeid, expression);
    } else if (isa<RecoveryExpr>(expression) || expression.isTypeDependent()) {
      if (isa<RecoveryExpr>(expression)) addConstruct(ConstructKind::Unread, expression);
      // How the operands would be used is not known.
      for (const Stmt* child : expression.children()) walk(child, usage.as({}));
    } else {
      return isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr>(expression);
    }
    return true;
  }

  void walkCast(const CastExpr& conversion, Usage usage) {
    if (isa<CXXDynamicCastExpr>(conversion)) addConstruct(ConstructKind::DynamicCast, conversion);
    if (const auto* named = dyn_cast<CXXFunctionalCastExpr>(&conversion);
        named != nullptr && !named->isListInitialization())
      noteSpelledOut(named->getSubExpr());
    walk(conversion.getSubExpr(), usageThrough(conversion, usage));
  }

  static Usage usageThrough(const CastExpr& conversion, Usage usage) {
    switch (conversion.getCastKind()) {
      case CK_LValueToRValue:
        return usage.as(Access::Read);
      case CK_ToVoid:
        return usage.as({});
      case CK_ArrayToPointerDecay:
        return usage.isPart ? usage : usage.inner();
      case CK_NoOp:
      case CK_DerivedToBase:
      case CK_UncheckedDerivedToBase:
      case CK_ConstructorConversion:
      case CK_UserDefinedConversion:
        return usage;
      case CK_Dependent:
        return usage.as({});
      default:
        return usage.inner();
    }
  }

  static const VarDecl* constantArrayOf(const Expr& base) {
    const Expr* inner = base.IgnoreParenImpCasts();
    if (const auto* row = dyn_cast<ArraySubscriptExpr>(inner)) return constantArrayOf(*row->getBase());
    if (const auto* member = dyn_cast<MemberExpr>(inner))
      return member->isArrow() ? nullptr : constantArrayOf(*member->getBase());
    const auto* reference = dyn_cast<DeclRefExpr>(inner);
    const auto* variable = reference != nullptr ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
    const bool isConstant = variable != nullptr && variable->hasGlobalStorage() &&
                            variable->getType().isConstant(variable->getASTContext());
    return isConstant ? variable : nullptr;
  }

  [[nodiscard]] bool isConstant(const Expr& expression) const { return isFoldable(expression, context_); }

  void walkBranches(const Expr* condition, const Stmt* whenTrue, const Stmt* whenFalse, bool areOperands, Usage usage) {
    const std::optional<bool> value = isDetailed_ ? truthOf(condition, context_) : std::nullopt;
    for (const bool side : {true, false}) {
      Usage branch = value == !side ? usage.ruledOut(areOperands && dropsOperand(*condition, context_)) : usage;
      branch.when.conditional |= !value.has_value();
      walk(side ? whenTrue : whenFalse, branch);
    }
  }

  void walkBlock(const CompoundStmt& block, Usage usage) {
    const bool isDead = usage.when.dead;
    for (const Stmt* each : block.body()) {
      if (isa<LabelStmt, SwitchCase>(each)) usage.when.dead = isDead;
      walk(each, usage);
      usage.when.dead |= isDetailed_ && alwaysLeaves(each, context_);
    }
  }

  /// Clang puts a trap of its own where an object is passed through `...`.
  [[nodiscard]] bool isWrittenAt(SourceLocation location, StringRef name) const {
    SmallString<32> buffer;
    const SourceManager& sources = context_.getSourceManager();
    return location.isValid() &&
           Lexer::getSpelling(sources.getSpellingLoc(location), buffer, sources, context_.getLangOpts()) == name;
  }

  void walkIf(const IfStmt& branch, Usage usage) {
    walk(branch.getInit(), usage);
    walk(branch.getConditionVariableDeclStmt(), usage);
    walk(branch.getCond(), branch.isConstexpr() ? usage.constant() : usage.inner());
    if (!branch.isConstexpr()) {
      walkBranches(branch.getCond(), branch.getThen(), branch.getElse(), /*areOperands=*/false, usage);
    } else if (const std::optional<bool> value = truthOf(branch.getCond(), context_)) {
      walk(*value ? branch.getThen() : branch.getElse(), usage);
    } else {
      // Which branch a template keeps is not known yet.
      usage.when.dead = true;
      walk(branch.getThen(), usage);
      walk(branch.getElse(), usage);
    }
  }

  void walkCall(const CallExpr& call, Usage usage) {
    const FunctionDecl* callee = call.getDirectCallee();
    const Expr* name = call.getCallee()->IgnoreParenImpCasts();
    const auto* member = dyn_cast<MemberExpr>(name);
    const auto* launch = dyn_cast<CUDAKernelCallExpr>(&call);
    if (callee != nullptr && (callee->isConsteval() || call.isUnevaluatedBuiltinCall(context_))) return;
    enclosingCalls_.push_back(&call);

    const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
    const bool assignsTrivially = method != nullptr && method->isTrivial() && isa<CXXOperatorCallExpr>(call);
    if (callee == nullptr) {
      walk(call.getCallee(), usage.inner());
    } else {
      if (member != nullptr)
        walk(member->getBase(), method != nullptr && method->isStatic() ? usage.as({}) : usage.inner());
      if (const auto* reference = dyn_cast<DeclRefExpr>(name)) walkName(*reference, usage);
      // In a template, a call that depends on its parameters is judged for each instantiation alone.
      if (!function_.isPattern || (!call.isInstantiationDependent() && !callee->isDependentContext())) {
        addWrittenCall(call, *callee, *name, usage);
      }
    }
    if (launch != nullptr && launch->getConfig() != nullptr) {
      for (const Expr* size : launch->getConfig()->arguments()) walk(size, usage.inner());
      const CallExpr& configuration = *launch->getConfig();
      if (configuration.getNumArgs() == 4 && isa<CXXDefaultArgExpr>(configuration.getArg(3)))
        addConstruct(ConstructKind::LaunchWithoutStream, call);
    }
    for (unsigned i = 0; i < call.getNumArgs(); ++i) {
      const Expr* argument = call.getArg(i);
      // A launch copies its arguments byte by byte.
      const auto* copy = launch != nullptr ? dyn_cast<CXXConstructExpr>(argument->IgnoreImplicit()) : nullptr;
      if (copy != nullptr && copy->getConstructor()->isCopyOrMoveConstructor()) {
        walk(copy->getArg(0), usage.as(Access::Read));
      } else if (assignsTrivially) {
        walk(argument, usage.as(i == 0 ? Access::Write : Access::Read));
      } else {
        walk(argument, launch != nullptr ? usage.object() : usage.inner());
      }
    }
    enclosingCalls_.pop_back();
  }

  void addWrittenCall(const CallExpr& call, const FunctionDecl& callee, const Expr& name, Usage usage) {
    const auto* member = dyn_cast<MemberExpr>(&name);
    CallKind kind = CallKind::Written;
    const auto* reference = dyn_cast<DeclRefExpr>(&name);
    SourceLocation location = reference != nullptr ? reference->getLocation() : name.getExprLoc();
    if (isa<CUDAKernelCallExpr>(call)) {
      kind = CallKind::Launch;
    } else if (isa<CXXOperatorCallExpr>(call)) {
      kind = CallKind::Operator;
      location = call.getExprLoc();
    } else if (isa<CXXConversionDecl>(callee)) {
      kind = CallKind::Conversion;
      location = call.getExprLoc();
    }
    if (isDetailed_ && callee.isImplicit() && callee.getIdentifier() != nullptr && isHostBuiltin(callee.getName()) &&
        !usage.when.constant && !isConstant(call) && isWrittenAt(location, callee.getName())) {
      addConstruct(ConstructKind::HostBuiltin, call, callee.getName());
    }
    usage.when.constant |=
        callee.getBuiltinID() == Builtin::BIstrlen && isConstant(call) && call.getArg(0)->isCXX11ConstantExpr(context_);
    if (Call* added = addCall(&callee, kind, location.isValid() ? location : call.getBeginLoc(), usage)) {
      const auto* method = dyn_cast<CXXMethodDecl>(&callee);
      added->isVirtual = method != nullptr && method->isVirtual() && (member == nullptr || !member->hasQualifier());
    }
  }

  void walkConstruction(const CXXConstructExpr& construction, Usage usage) {
    const CXXConstructorDecl* constructor = construction.getConstructor();
    if (constructor->isConsteval()) return;
    enclosingCalls_.push_back(&construction);
    if (!construction.isElidable() && !function_.isPattern) {
      if (Call* call = addCall(constructor, CallKind::Construction, construction.getLocation(), usage))
        call->when.implied = !isSpelledOut(construction);
    }
    for (const Expr* argument : construction.arguments()) {
      walk(argument, constructor->isTrivial() ? usage.as(Access::Read) : usage.inner());
    }
    enclosingCalls_.pop_back();
  }

  /// Of all constructions, nvcc's host pass checks only those of a local, of `new`, and of the form `Type(...)`.
  [[nodiscard]] bool isSpelledOut(const CXXConstructExpr& construction) const {
    return spelledOut_.contains(&construction) ||
           (isa<CXXTemporaryObjectExpr>(construction) && !construction.isListInitialization());
  }

  void noteSpelledOut(const Expr* initializer) {
    if (initializer != nullptr && !initializer->isGLValue() && !initializer->getType().isNull() &&
        !initializer->getType()->isArrayType())
      spelledOut_.insert(initializer->IgnoreImplicit());
  }

  void walkName(const DeclRefExpr& reference, Usage usage) {
    if (!isDetailed_) return;
    for (const TemplateArgumentLoc& argument : reference.template_arguments()) {
      TypeWalker(*this, usage.constant()).TraverseTemplateArgumentLoc(argument);
    }
  }

  void walkType(const TypeSourceInfo* type, Usage usage) {
    if (isDetailed_ && type != nullptr && !type->getType()->isVariablyModifiedType()) {
      TypeWalker(*this, usage.constant()).TraverseTypeLoc(type->getTypeLoc());
    }
  }

  void walkDeclaration(const Decl& declaration, Usage usage) {
    if (isDetailed_) collectIgnoredAnnotations(declaration, function_.details.constructs);
    if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
      walkVariable(*variable, usage);
    } else if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration)) {
      for (const Decl* member : record->decls()) {
        if (!member->isImplicit()) walkDeclaration(*member, usage);
      }
    } else if (const auto* method = dyn_cast<CXXMethodDecl>(&declaration)) {
      addCall(method, CallKind::Definition, method->getLocation(), usage);
    } else if (const auto* alias = dyn_cast<TypedefNameDecl>(&declaration)) {
      walkType(alias->getTypeSourceInfo(), usage);
    } else if (const auto* enumeration = dyn_cast<EnumDecl>(&declaration)) {
      for (const EnumConstantDecl* each : enumeration->enumerators()) walk(each->getInitExpr(), usage.constant());
    } else if (const auto* assertion = dyn_cast<StaticAssertDecl>(&declaration); assertion != nullptr && isDetailed_) {
      walk(assertion->getAssertExpr(), usage.constant());
      // GCC follows C++23, which waits for an instantiation, from version 13 on.
      if (function_.isPattern && collector_.gccVersion() != 0 && collector_.gccVersion() < 13 &&
          !assertion->getAssertExpr()->isInstantiationDependent() &&
          truthOf(assertion->getAssertExpr(), context_) == false) {
        function_.details.constructs.push_back({ConstructKind::StaticAssertFalse, spotOf(assertion->getLocation())});
      }
    }
  }

  void walkVariable(const VarDecl& variable, Usage usage) {
    const bool namesMemory = variable.hasAttr<AnnotateAttr>() && memorySpace(variable) != Memory::Host;
    const bool isStatic = variable.hasGlobalStorage() || namesMemory;
    if (isDetailed_) noteVariable(variable, isStatic);
    walkType(variable.getTypeSourceInfo(), usage);
    // Shared memory is never initialised.
    if (namesMemory && memorySpace(variable) == Memory::Shared) return;
    // Nor does an empty constructor run for a static object.
    if (isDetailed_ && variable.isStaticLocal() && !variable.isInvalidDecl() && !runsOnHost(function_.space) &&
        collector_.program().variables[collector_.idOf(variable)].initialization == Initialization::None)
      return;
    const bool isFolded =
        variable.isConstexpr() || (isDetailed_ && variable.getType().isConstQualified() && variable.hasInit() &&
                                   variable.getType()->isArithmeticType() && isConstant(*variable.getInit()));
    noteSpelledOut(variable.getInit());
    walkInitializer(variable.getInit(), isFolded ? usage.constant() : usage.object());
    if (!isStatic && !isFolded) addDestruction(variable.getType(), variable.getLocation(), usage);
    if (variable.isStaticLocal()) addDestructionAtExit(variable);
    if (const auto* decomposition = dyn_cast<DecompositionDecl>(&variable)) {
      for (const BindingDecl* binding : decomposition->bindings()) {
        if (const VarDecl* holder = binding->getHoldingVar()) walk(holder->getInit(), usage.inner());
      }
    }
  }

  void noteVariable(const VarDecl& variable, bool isStatic) {
    FunctionDetails& details = function_.details;
    if (isStatic && !variable.isInvalidDecl()) details.variables.push_back(collector_.idOf(variable));
    const Spot name = spotOf(variable.getLocation());
    // nvcc takes any bound that can be folded for a constant.
    const VariableArrayType* array = context_.getAsVariableArrayType(variable.getType());
    while (array != nullptr && array->getSizeExpr() != nullptr && isFoldableByNvcc(*array->getSizeExpr(), context_)) {
      array = context_.getAsVariableArrayType(array->getElementType());
    }
    if (array != nullptr && !variable.getType()->isDependentType()) {
      details.constructs.push_back({ConstructKind::VariableLengthArray, name, variable.getNameAsString()});
    }
    const TypeSourceInfo* written = variable.getTypeSourceInfo();
    if (written == nullptr || variable.isImplicit()) return;
    if (variable.getType()->isSpecificBuiltinType(BuiltinType::LongDouble)) {
      details.constructs.push_back(
          {ConstructKind::LongDouble, name, {}, spotOf(written->getTypeLoc().getSourceRange())});
    } else if (variable.getType()->isFloat128Type()) {
      details.constructs.push_back({ConstructKind::QuadFloat, name});
    } else if (variable.getType()->isVectorType()) {
      details.constructs.push_back({ConstructKind::HostVector, name, variable.getNameAsString()});
    }
  }

  void addConstruct(ConstructKind kind, const Stmt& statement, StringRef name = {}) {
    if (isDetailed_) function_.details.constructs.push_back({kind, spotOf(statement.getBeginLoc()), name.str()});
  }

  void addUse(const ValueDecl& used, SourceLocation location, Usage usage) {
    if (const auto* function = dyn_cast<FunctionDecl>(&used)) {
      if (!function->isDependentContext()) addCall(function, CallKind::Address, location, usage);
      return;
    }
    const auto* variable = dyn_cast<VarDecl>(&used);
    if (!isDetailed_ || variable == nullptr || !usage.access || variable->isInvalidDecl()) return;
    if (!variable->hasGlobalStorage() && !variable->hasAttr<AnnotateAttr>()) return;
    VariableUse use{collector_.idOf(*variable), spotFor(location), *usage.access, usage.when, usage.isPart};
    const Variable& facts = collector_.program().variables[use.variable];
    if (facts.memory == Memory::Host && facts.isConst && facts.initialization == Initialization::Constant) {
      use.isFolded = (use.access == Access::Read && !usage.needsArray) || usage.when.constant ||
                     function_.isConstexpr ||
                     llvm::any_of(enclosingCalls_, [&](const Expr* call) { return isConstant(*call); });
    } else if (facts.memory == Memory::Host && use.access == Access::Address && !enclosingCalls_.empty()) {
      // A call that is folded to a number needs no object, even if that is not a constant.
      const Expr& call = *enclosingCalls_.back();
      use.isFolded = call.isPRValue() && call.getType()->isArithmeticType() && isConstant(call);
    }
    function_.details.variableUses.push_back(use);
  }

  Call* addCall(const FunctionDecl* callee, CallKind kind, SourceLocation location, Usage usage) {
    if (callee == nullptr || callee->isInvalidDecl() || (callee->isTrivial() && kind != CallKind::Definition))
      return nullptr;
    return &function_.calls.emplace_back(Call{collector_.idOf(*callee), spotFor(location), kind, usage.when});
  }

  /// A library's default argument is blamed on the call that leaves it out.
  [[nodiscard]] Spot spotFor(SourceLocation location) const {
    if (location.isInvalid()) return function_.spot;
    return spotOf(borrowedAt_.isValid() && context_.getSourceManager().isInSystemHeader(location) ? borrowedAt_
                                                                                                  : location);
  }

  void addDestruction(QualType type, SourceLocation location, Usage usage) {
    if (type.isNull() || function_.isPattern) return;
    const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record != nullptr && record->hasDefinition() && !record->hasTrivialDestructor()) {
      addCall(record->getDestructor(), CallKind::Destruction, location, usage);
    }
  }

  void addVirtualTable(const CXXRecordDecl& record) {
    if (function_.isPattern || !record.isPolymorphic()) return;
    for (const CXXMethodDecl* method : record.methods()) {
      if (method->isVirtual() && !method->isPureVirtual()) addCall(method, CallKind::VirtualTable, {}, {});
    }
  }

  const ASTContext& context_;
  Function& function_;
  Collector& collector_;
  bool isDetailed_;
  SmallVector<const Expr*> enclosingCalls_;
  llvm::SmallPtrSet<const Expr*, 8> spelledOut_;
  SourceLocation borrowedAt_;
  bool isInInitializer_ = false;
};

}  // namespace

void collectBody(const FunctionDecl& definition, Function& function, Collector& collector) {
  BodyWalker(definition.getASTContext(), function, collector).walkFunction(definition);
}

void collectInitializer(const VarDecl& variable, Function& function, Collector& collector) {
  BodyWalker walker(variable.getASTContext(), function, collector);
  walker.walkInitializer(variable.getInit(), Usage().object());
  walker.addDestructionAtExit(variable);
}

}  // namespace cudals
