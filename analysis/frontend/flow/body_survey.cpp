#include "analysis/frontend/flow/body_survey.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/SaveAndRestore.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/statements.h"

namespace cudals {

using namespace clang;

namespace {

const Expr* conditionOf(const Stmt& statement) {
  if (const auto* branch = dyn_cast<IfStmt>(&statement)) return branch->getCond();
  if (const auto* choice = dyn_cast<SwitchStmt>(&statement)) return choice->getCond();
  if (const auto* choice = dyn_cast<ConditionalOperator>(&statement)) return choice->getCond();
  const auto* binary = dyn_cast<BinaryOperator>(&statement);
  return binary != nullptr && binary->isLogicalOp() ? binary->getLHS() : nullptr;
}

bool isFlag(const Expr& condition) {
  const Expr* inner = condition.IgnoreParenImpCasts();
  const auto* name = dyn_cast<DeclRefExpr>(inner);
  return inner->getType()->isBooleanType() &&
         (isa<MemberExpr>(inner) || (name != nullptr && isa<ParmVarDecl>(name->getDecl())));
}

/// As in `if (n == 0) return;`: it does no work of its own, and tests no flag.
bool isCheck(const Stmt& statement) {
  const auto* branch = dyn_cast<IfStmt>(&statement);
  bool found = branch != nullptr;
  eachStatement(found ? branch->getCond() : nullptr, [&](const Stmt& each) {
    const QualType type = isa<DeclRefExpr, MemberExpr, CallExpr>(each) ? cast<Expr>(each).getType() : QualType();
    found &= type.isNull() || isStatus(type) || (!type->isBooleanType() && !type->isEnumeralType());
  });
  eachStatement(found ? branch->getThen() : nullptr, [&](const Stmt& each) {
    const FunctionDecl* callee = isa<CallExpr>(each) ? cast<CallExpr>(each).getDirectCallee() : nullptr;
    const bool works = callee != nullptr && (isInUserCode(*callee) ||
                                             (callee->getIdentifier() != nullptr &&
                                              (callee->getName().contains("mem") || callee->getName().contains("Mem") ||
                                               callee->getName().contains_insensitive("free"))));
    found &= !works && !isa<ForStmt, WhileStmt, ArraySubscriptExpr>(each);
  });
  return found;
}

}  // namespace

bool isStatus(QualType type) {
  const EnumDecl* enumeration = type.isNull() ? nullptr : type->getAsEnumDecl();
  if (enumeration == nullptr) return false;
  const TypedefNameDecl* alias = enumeration->getTypedefNameForAnonDecl();
  const StringRef name = alias != nullptr ? alias->getName() : enumeration->getName();
  return name.starts_with("cudaError") ||
         (name.starts_with("cu") && (name.contains("Status") || name.contains("Result")));
}

bool isDim3(QualType type) { return type->isRecordType() && type->getAsRecordDecl()->getName() == "dim3"; }

BodySurvey::BodySurvey(const FunctionDecl& definition) : sources_(definition.getASTContext().getSourceManager()) {
  walk(definition.getBody());
}

void BodySurvey::addIngredients(const Stmt* statement, Ingredients& found) const {
  eachStatement(statement, [&](const Stmt& each) {
    if (isa<IntegerLiteral>(each) && each.getBeginLoc().isMacroID())
      found.insert(sources_.getSpellingLoc(each.getBeginLoc()).getPtrEncoding());
    if (const auto* argument = dyn_cast<SubstNonTypeTemplateParmExpr>(&each)) found.insert(argument->getParameter());
    const auto* name = dyn_cast<DeclRefExpr>(&each);
    const auto* variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (variable != nullptr && found.insert(static_cast<const Decl*>(variable)).second)
      addIngredients(variable->getInit(), found);
  });
}

void BodySurvey::noteLaunch(const Stmt& launch, const Stmt* configuration) {
  Ingredients own;
  Ingredients tested;
  addIngredients(configuration, own);
  for (const Stmt* each : llvm::concat<const Stmt*>(enclosing_, leaving_))
    addIngredients(conditionOf(*each) != nullptr ? conditionOf(*each) : loopConditionOf(*each), tested);
  if (llvm::any_of(own, [&](const void* each) { return tested.contains(each); })) guarded_.insert(&launch);
  sizes_.insert_range(own);
}

void BodySurvey::markHarmless(const Expr& object) {
  const Expr* inner = object.IgnoreParens();
  const auto* member = dyn_cast<MemberExpr>(inner);
  const auto* unary = dyn_cast<UnaryOperator>(inner);
  if (member != nullptr && !member->isArrow()) {
    markHarmless(*member->getBase()->IgnoreImpCasts());
  } else if (unary != nullptr && unary->getOpcode() == UO_AddrOf) {
    markHarmless(*unary->getSubExpr());
  } else {
    harmless_.insert(inner);
  }
}

void BodySurvey::noteHarmlessUses(const Stmt& statement) {
  if (const auto* conversion = dyn_cast<ImplicitCastExpr>(&statement)) {
    const QualType object = conversion->isGLValue() ? conversion->getType() : conversion->getType()->getPointeeType();
    if (conversion->getCastKind() == CK_LValueToRValue || (!object.isNull() && object.isConstQualified()))
      markHarmless(*conversion->getSubExpr());
  } else if (const auto* binary = dyn_cast<BinaryOperator>(&statement)) {
    if (binary->isAssignmentOp()) markHarmless(*binary->getLHS());
  } else if (const auto* unary = dyn_cast<UnaryOperator>(&statement)) {
    if (unary->isIncrementDecrementOp()) markHarmless(*unary->getSubExpr());
  } else if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(&statement)) {
    if (!size->isArgumentType()) markHarmless(*size->getArgumentExpr());
  } else if (const auto* call = dyn_cast<CallExpr>(&statement)) {
    // These do not keep the addresses that they get.
    const FunctionDecl* callee = call->getDirectCallee();
    const bool isCs = callee != nullptr && !isInUserCode(*callee) && (callee->isExternC() || isStatus(call->getType()));
    if (!isCs && (callee == nullptr || !callee->isTrivial())) return;
    for (const Expr* argument : call->arguments()) markHarmless(*argument->IgnoreParenCasts());
  }
}

void BodySurvey::walk(const Stmt* statement) {
  if (statement == nullptr) return;
  if (branches_ != 0 || mayHaveLeft_) conditional_.insert(statement);
  if (flags_ != 0) underFlag_.insert(statement);
  noteHarmlessUses(*statement);
  if (const auto* name = dyn_cast<DeclRefExpr>(statement); name != nullptr && !harmless_.contains(name))
    exposed_.insert(name->getDecl());
  if (const auto* launch = dyn_cast<CUDAKernelCallExpr>(statement)) noteLaunch(*launch, launch->getConfig());
  if (const auto* binary = dyn_cast<BinaryOperator>(statement); binary != nullptr && binary->isAssignmentOp()) {
    const auto* member = dyn_cast<MemberExpr>(binary->getLHS());
    if (member != nullptr && isDim3(member->getBase()->getType())) addIngredients(binary->getRHS(), sizes_);
  }
  const Expr* condition = conditionOf(*statement);
  const bool encloses = condition != nullptr || loopConditionOf(*statement) != nullptr;
  if (encloses) enclosing_.push_back(statement);
  for (const Stmt* child : statement->children()) {
    const bool isBranch = condition != nullptr && child != condition;
    const llvm::SaveAndRestore inside(branches_, branches_ + (isBranch ? 1 : 0));
    const llvm::SaveAndRestore flagged(flags_, flags_ + (isBranch && isFlag(*condition) ? 1 : 0));
    walk(child);
  }
  if (encloses) enclosing_.pop_back();
  const FunctionDecl* callee = isa<CallExpr>(statement) ? cast<CallExpr>(statement)->getDirectCallee() : nullptr;
  const bool jumps = isa<ReturnStmt, GotoStmt, ContinueStmt>(statement);
  if (branches_ == 0 ||
      (!jumps && !isa<CXXThrowExpr, BreakStmt>(statement) && (callee == nullptr || !callee->isNoReturn())))
    return;
  leaving_.push_back(enclosing_.back());
  mayHaveLeft_ |= jumps && !isCheck(*enclosing_.back());
}

}  // namespace cudals
