#include "analysis/frontend/errors/failed_call.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/DiagnosticSema.h>

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/constants.h"
#include "analysis/frontend/ast/written_tokens.h"
#include "analysis/frontend/errors/diagnostic_arguments.h"

namespace cudals {

using namespace clang;

namespace {

/// Finds the callee and the arguments of the call or initialisation at a place. Clang keeps those of a failed one in a
/// `RecoveryExpr`. Of an instantiation that has failed it keeps nothing, but its template shows how the call is
/// written.
class CallFinder : public ConstDynamicRecursiveASTVisitor {
 public:
  CallFinder(SourceLocation location, bool hasCallee) : location_(location), hasCallee_(hasCallee) {}

  bool VisitVarDecl(const VarDecl* variable) override {
    return hasCallee_ || variable->getLocation() != location_ || !isa_and_nonnull<RecoveryExpr>(variable->getInit()) ||
           take(*variable->getInit());
  }
  bool VisitCallExpr(const CallExpr* call) override {
    if (!hasCallee_ || !call->isInstantiationDependent() || !isCallee(*call->getCallee())) return true;
    parts_.push_back(const_cast<Expr*>(call->getCallee()));
    for (const Expr* argument : call->arguments()) parts_.push_back(const_cast<Expr*>(argument));
    return false;
  }
  bool VisitRecoveryExpr(const RecoveryExpr* call) override {
    const bool isIt = hasCallee_ ? !call->subExpressions().empty() && isCallee(*call->subExpressions().front())
                                 : call->getBeginLoc() == location_;
    return !isIt || take(*call);
  }

  /// The callee comes first, if there is one. Empty if the function has no such call.
  SmallVector<Expr*> partsIn(const FunctionDecl* function) {
    if (function != nullptr) TraverseStmt(function->getBody());
    return parts_;
  }

  SmallVector<Expr*> writtenPartsIn(const FunctionDecl* function) {
    if (!partsIn(function).empty() || function == nullptr) return parts_;
    return partsIn(outermostFunction(*function).getTemplateInstantiationPattern());
  }

 private:
  [[nodiscard]] bool isCallee(const Expr& callee) const {
    if (const auto* member = dyn_cast<CXXDependentScopeMemberExpr>(&callee)) return member->getMemberLoc() == location_;
    return !callee.containsErrors() && (callee.getExprLoc() == location_ ||
                                        (callee.getBeginLoc() == location_ && !isa<UnresolvedMemberExpr>(callee)));
  }

  bool take(const Expr& call) {
    for (const Stmt* part : call.children()) parts_.push_back(const_cast<Expr*>(cast<Expr>(part)));
    return false;
  }

  SourceLocation location_;
  bool hasCallee_;
  SmallVector<Expr*> parts_;
};

OverloadedOperatorKind operatorSpelled(StringRef spelling) {
  for (unsigned number = OO_None + 1; number != NUM_OVERLOADED_OPERATORS; ++number) {
    const auto kind = static_cast<OverloadedOperatorKind>(number);
    if (spelling == getOperatorSpelling(kind)) return kind;
  }
  return OO_None;
}

/// `written` is the object, or a plain pointer to it, if the source has one of those.
Expr* objectOf(QualType type, SourceLocation location, ASTContext& context, Expr* written = nullptr) {
  return new (context) OpaqueValueExpr(location, type, VK_LValue, OK_Ordinary, written);
}

bool takesObject(const FunctionDecl* function) {
  return isa_and_nonnull<CXXMethodDecl>(function) && !isa<CXXConstructorDecl>(function);
}

unsigned worstConversion(const OverloadCandidate& candidate) {
  constexpr unsigned byUser = 100;
  unsigned worst = 0;
  for (const ImplicitConversionSequence& each : candidate.Conversions) {
    if (!each.isInitialized() || each.isStaticObjectArgument()) continue;
    worst = std::max(worst, each.isStandard() ? each.Standard.getRank() : byUser + each.getKindRank());
  }
  return worst;
}

/// Without the arguments: whether one's worst conversion could well be better than the other's. For that they differ in
/// two places, of which the object may be one, and in more than their types of number.
bool mayConvertUnevenly(const FunctionDecl& one, const FunctionDecl& other) {
  const auto isConst = [](const FunctionDecl& each) {
    return takesObject(&each) && cast<CXXMethodDecl>(each).isConst();
  };
  unsigned differences = isConst(one) != isConst(other) ? 1 : 0;
  bool areNumbers = differences == 0;
  for (const auto [mine, theirs] : llvm::zip(one.parameters(), other.parameters())) {
    if (ASTContext::hasSameType(mine->getType(), theirs->getType())) continue;
    ++differences;
    areNumbers &= mine->getType().getNonReferenceType()->isArithmeticType() &&
                  theirs->getType().getNonReferenceType()->isArithmeticType();
  }
  return differences > 1 && !areNumbers;
}

/// Converts the numbers that stand for parameters of type `bool`, as in `run<options & 4>()`.
Repair numbersAsFlags(const OverloadExpr& name, const ASTContext& context) {
  Repair repair;
  for (const auto& [index, written] : llvm::enumerate(name.template_arguments())) {
    if (written.getArgument().getKind() != TemplateArgument::Expression) continue;
    const Expr& argument = *written.getSourceExpression();
    const auto takesFlag = [place = index](const NamedDecl* candidate) {
      const auto* pattern = dyn_cast<FunctionTemplateDecl>(candidate->getUnderlyingDecl());
      const auto* flag = pattern != nullptr && place < pattern->getTemplateParameters()->size()
                             ? dyn_cast<NonTypeTemplateParmDecl>(pattern->getTemplateParameters()->getParam(place))
                             : nullptr;
      return flag != nullptr && flag->getType()->isBooleanType();
    };
    const bool isNumber = argument.isValueDependent()
                              ? !argument.getType()->isBooleanType() && !isa<PackExpansionExpr>(argument)
                              : !llvm::isUInt<1>(integerValueOf(argument, context).value_or(0));
    if (isNumber && llvm::any_of(name.decls(), takesFlag))
      llvm::append_range(repair, forAnyType(wrapped(argument.getSourceRange(), "static_cast<bool>(", ")")));
  }
  return repair;
}

/// As in `(size_t)0` or `T()`, which were null pointers before C++11.
bool isCastZero(const Expr& argument, const ASTContext& context) {
  const Expr* cast = argument.IgnoreParens();
  return isa<ExplicitCastExpr, CXXScalarValueInitExpr, CXXUnresolvedConstructExpr>(cast) &&
         llvm::all_of(cast->children(),
                      [&](const Stmt* operand) { return integerValueOf(*llvm::cast<Expr>(operand), context) == 0; });
}

bool hasPack(const FunctionDecl& function) {
  const FunctionTemplateDecl* pattern = function.getPrimaryTemplate();
  return pattern != nullptr && llvm::any_of(pattern->getTemplatedDecl()->parameters(),
                                            [](const ParmVarDecl* each) { return each->isParameterPack(); });
}

/// For two candidates of which the standard prefers neither.
bool breaksTie(const OverloadCandidate& one, const OverloadCandidate& other, std::size_t arguments) {
  if (worstConversion(one) != worstConversion(other)) return worstConversion(one) < worstConversion(other);
  if (one.Function == nullptr || other.Function == nullptr) return false;
  const auto sameRank = [](const ImplicitConversionSequence& a, const ImplicitConversionSequence& b) {
    return a.getKindRank() == b.getKindRank() && (!a.isStandard() || a.Standard.getRank() == b.Standard.getRank());
  };
  if (!llvm::equal(one.Conversions, other.Conversions, sameRank)) return false;
  if (takesObject(one.Function) && !takesObject(other.Function)) {
    // They order such templates without the first operand, and of two equal operators they take the member.
    return (one.Function->getPrimaryTemplate() != nullptr && other.Function->getPrimaryTemplate() != nullptr) ||
           (one.Function->getNumParams() == 1 &&
            ASTContext::hasSameType(one.Function->getParamDecl(0)->getType(),
                                    other.Function->parameters().back()->getType()));
  }
  return hasPack(*other.Function) && !hasPack(*one.Function) &&
         one.Function->getNumParams() + (takesObject(one.Function) ? 1 : 0) > arguments;
}

}  // namespace

FailedCall::FailedCall(const Evidence& error)
    : id_(error.errorId), caller_(error.sema.getCurFunctionDecl(/*AllowLambda=*/true)), location_(error.errorPlace) {
  const Diagnostic& diagnostic = error.diagnostic;
  if (diagnostic.getID() != diag::err_ovl_ambiguous_oper_binary) return;
  operator_ = operatorSpelled(diagnostic.getArgKind(0) == DiagnosticsEngine::ak_c_string
                                  ? diagnostic.getArgCStr(0)
                                  : StringRef(diagnostic.getArgStdStr(0)));
  for (const unsigned index : {0, 1}) operands_.emplace_back(typeArgumentOf(diagnostic, index + 1), error.range(index));
}

void FailedCall::addNote(const Diagnostic& note, bool isLax) {
  ++notes_;
  refusesTemplateArgument_ |= note.getID() == diag::note_ovl_candidate_explicit_arg_mismatch_named ||
                              note.getID() == diag::note_ovl_candidate_explicit_arg_mismatch_unnamed;
  if (note.getID() == diag::note_ovl_candidate) {
    candidates_.push_back(cast<FunctionDecl>(const_cast<NamedDecl*>(argumentOf<NamedDecl>(note, 2))));
  } else if (note.getID() == diag::note_ovl_candidate_bad_conv) {
    const unsigned ordinal = note.getRawArg(6);
    const bool isTemplate = note.getRawArg(1) != 0;
    if (isLax && !isTemplate) laxArgument_ = ordinal;
    if (typeArgumentOf(note, 3)->isIntegerType() && typeArgumentOf(note, 4)->isPointerType())
      numbersForPointers_.push_back(ordinal);
  }
}

Judgement FailedCall::judge(Sema& sema) const {
  const bool isAmbiguous = llvm::is_contained<unsigned>(
      {diag::err_ovl_ambiguous_oper_binary, diag::err_ovl_ambiguous_call, diag::err_ovl_ambiguous_member_call,
       diag::err_ovl_ambiguous_object_call, diag::err_ovl_ambiguous_init},
      id_);
  return isAmbiguous ? judgeAmbiguity(sema) : judgeArguments(sema.Context);
}

Judgement FailedCall::judgeArguments(const ASTContext& context) const {
  // nvcc converts laxly only where it has no overload to choose.
  const unsigned laxArgument = notes_ == 1 ? laxArgument_ : 0;
  if (laxArgument == 0 && numbersForPointers_.empty() && !refusesTemplateArgument_) return std::nullopt;
  const SmallVector<Expr*> parts = CallFinder(location_, /*hasCallee=*/true).writtenPartsIn(caller_);
  if (parts.empty()) return excusedIf(laxArgument != 0);
  const auto* name = refusesTemplateArgument_ ? dyn_cast<OverloadExpr>(parts.front()->IgnoreParens()) : nullptr;
  Repair repair = name != nullptr ? numbersAsFlags(*name, context) : Repair();
  for (const auto& [index, argument] : llvm::enumerate(ArrayRef(parts).drop_front())) {
    if (isa<PackExpansionExpr>(argument)) break;
    if (laxArgument == index + 1) llvm::append_range(repair, madeLax(argument->getSourceRange()));
    if (llvm::is_contained(numbersForPointers_, index + 1) && isCastZero(*argument, context))
      llvm::append_range(repair, passedTo("asNull", argument->getSourceRange()));
  }
  return repair.empty() && laxArgument == 0 ? std::nullopt : Judgement(repair);
}

/// The object of a member comes first. Empty if Clang has not kept them.
SmallVector<Expr*> FailedCall::arguments(Sema& sema) const {
  SmallVector<Expr*> found;
  for (const auto& [type, range] : operands_) found.push_back(objectOf(type, location_, sema.Context));
  if (!found.empty()) return found;
  llvm::append_range(found, CallFinder(location_, /*hasCallee=*/id_ != diag::err_ovl_ambiguous_init).partsIn(caller_));
  if (found.empty() || id_ == diag::err_ovl_ambiguous_init || id_ == diag::err_ovl_ambiguous_object_call) return found;
  if (const auto* member = dyn_cast<UnresolvedMemberExpr>(found.front()->IgnoreParens())) {
    const QualType base = member->getBaseType();
    const bool isWritten = !member->isImplicitAccess() &&
                           (!member->isArrow() || !isa<CXXOperatorCallExpr>(member->getBase()->IgnoreImplicit()));
    found.front() = objectOf(member->isArrow() ? base->getPointeeType() : base, location_, sema.Context,
                             isWritten ? const_cast<Expr*>(member->getBase()) : nullptr);
  } else {
    found.erase(found.begin());
  }
  return found;
}

/// Rewrites the call so that the standard picks `winner` too.
Repair FailedCall::inFavourOf(const OverloadCandidate& winner, ArrayRef<Expr*> given, const ASTContext& context) const {
  const bool hasObject = takesObject(winner.Function) && id_ != diag::err_ovl_ambiguous_call;
  if (operator_ != OO_None && hasObject) {
    // a * b  becomes  (a).operator*(b)
    const SourceRange left = operands_[0].second;
    const SourceLocation last = operands_[1].second.getEnd();
    Repair repair = wrapped(left, "(", compose(").operator{0}(", getOperatorSpelling(operator_)));
    repair.push_back({tokenAfter(tokenAt(left.getEnd(), context), context).location, "", "", true});
    repair.push_back({last, "", ")"});
    if (operator_ == OO_Subscript)
      repair.push_back({tokenAfter(tokenAt(last, context), context).location, "", "", true});
    return repair;
  }
  Repair repair;
  if (hasObject && cast<CXXMethodDecl>(winner.Function)->isConst()) {
    const auto* standIn = dyn_cast<OpaqueValueExpr>(given.front());
    const Expr* object = standIn != nullptr ? standIn->getSourceExpr() : given.front();
    if (object != nullptr) repair = passedTo("constant", object->getSourceRange());
  }
  for (const auto& [index, argument] : llvm::enumerate(given.drop_front(hasObject ? 1 : 0))) {
    if (winner.Function != nullptr && index >= winner.Function->getNumParams()) break;
    const QualType wanted =
        winner.Function != nullptr ? winner.Function->getParamDecl(index)->getType() : winner.BuiltinParamTypes[index];
    if (!wanted->isBuiltinType() || ASTContext::hasSameUnqualifiedType(wanted, argument->getType())) continue;
    const std::string start =
        compose("static_cast<{0}>(", wanted.getCanonicalType().getAsString(context.getPrintingPolicy()));
    llvm::append_range(
        repair, wrapped(operator_ != OO_None ? operands_[index].second : argument->getSourceRange(), start, ")"));
  }
  return repair;
}

Judgement FailedCall::judgeAmbiguity(Sema& sema) const {
  const SmallVector<Expr*> given = arguments(sema);
  if (given.empty()) {
    // A call that may be right is no error.
    const bool isLost =
        id_ == diag::err_ovl_ambiguous_init || (caller_ != nullptr && caller_->isTemplateInstantiation());
    return excusedIf(isLost && llvm::any_of(candidates_, [&](const FunctionDecl* each) {
                       return mayConvertUnevenly(*candidates_.front(), *each);
                     }));
  }
  if (llvm::any_of(given, [](const Expr* each) { return each->isTypeDependent() || each->getType()->isVoidType(); }))
    return std::nullopt;

  const Sema::SFINAETrap silence(sema);
  OverloadCandidateSet set(location_, OverloadCandidateSet::CSK_Normal);
  for (FunctionDecl* candidate : candidates_) {
    const DeclAccessPair found = DeclAccessPair::make(candidate, AS_public);
    if (takesObject(candidate) && id_ != diag::err_ovl_ambiguous_call) {
      sema.AddMethodCandidate(found, given.front()->getType(), given.front()->Classify(sema.Context),
                              ArrayRef(given).drop_front(), set);
    } else {
      sema.AddOverloadCandidate(candidate, found, given, set);
    }
  }
  if (operator_ != OO_None) sema.AddBuiltinOperatorCandidates(operator_, location_, given, set);
  const auto viable = llvm::make_filter_range(set, [](const OverloadCandidate& each) { return each.Viable; });
  const auto isBetter = [&](const OverloadCandidate& winner, const OverloadCandidate& loser) {
    return isBetterOverloadCandidate(sema, winner, loser, location_, set.getKind());
  };
  const auto winner = llvm::find_if(viable, [&](const OverloadCandidate& one) {
    return (one.Function == nullptr || !one.Function->isDeleted()) &&
           llvm::none_of(
               one.Conversions,
               [](const ImplicitConversionSequence& each) { return each.isInitialized() && each.isAmbiguous(); }) &&
           llvm::all_of(viable, [&](const OverloadCandidate& other) {
             return &one == &other || isBetter(one, other) ||
                    (!isBetter(other, one) && breaksTie(one, other, given.size()));
           });
  });
  return winner != viable.end() ? Judgement(inFavourOf(*winner, given, sema.Context)) : std::nullopt;
}

}  // namespace cudals
