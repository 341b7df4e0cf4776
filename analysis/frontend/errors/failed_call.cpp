#include "analysis/frontend/errors/failed_call.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Overload.h>

#include "analysis/frontend/ast/constants.h"
#include "analysis/frontend/errors/error_verdicts.h"

namespace cudals {

using namespace clang;

namespace {

/// Clang keeps the parts of a call that has failed in a `RecoveryExpr`.
class FailedCallFinder : public ConstDynamicRecursiveASTVisitor {
 public:
  FailedCallFinder(SourceLocation location, bool hasCallee) : location_(location), hasCallee_(hasCallee) {}

  bool VisitVarDecl(const VarDecl* variable) override {
    if (!hasCallee_ && variable->getLocation() == location_)
      found_ = dyn_cast_or_null<RecoveryExpr>(variable->getInit());
    return found_ == nullptr;
  }

  bool VisitRecoveryExpr(const RecoveryExpr* call) override {
    const Expr* callee = hasCallee_ && !call->subExpressions().empty() ? call->subExpressions().front() : nullptr;
    if (callee != nullptr && callee->containsErrors()) return true;
    if (call->getBeginLoc() == location_ || (callee != nullptr && callee->getExprLoc() == location_)) found_ = call;
    return found_ == nullptr;
  }

  /// The callee, if the call has one, and the arguments.
  ArrayRef<Expr*> partsIn(const FunctionDecl* function) {
    if (function != nullptr) TraverseStmt(function->getBody());
    return found_ != nullptr ? const_cast<RecoveryExpr*>(found_)->subExpressions() : ArrayRef<Expr*>();
  }

 private:
  SourceLocation location_;
  bool hasCallee_;
  const RecoveryExpr* found_ = nullptr;
};

OverloadedOperatorKind operatorSpelled(StringRef spelling) {
  for (unsigned number = OO_None + 1; number != NUM_OVERLOADED_OPERATORS; ++number) {
    const auto kind = static_cast<OverloadedOperatorKind>(number);
    if (spelling == getOperatorSpelling(kind)) return kind;
  }
  return OO_None;
}

Expr* objectOf(QualType type, SourceLocation location, ASTContext& context) {
  return new (context) OpaqueValueExpr(location, type, VK_LValue);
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

/// As in `run<options & 4>()`, for a parameter that is a `bool`.
bool passesNumberAsFlag(const OverloadExpr& name, const ASTContext& context) {
  const auto isNumberForFlag = [&](const auto& pair) {
    const auto& [parameter, argument] = pair;
    const auto* flag = dyn_cast<NonTypeTemplateParmDecl>(parameter);
    if (flag == nullptr || !flag->getType()->isBooleanType() ||
        argument.getArgument().getKind() != TemplateArgument::Expression)
      return false;
    const std::int64_t value = integerValueOf(*argument.getSourceExpression(), context).value_or(0);
    return value != 0 && value != 1;
  };
  return llvm::any_of(name.decls(), [&](const NamedDecl* candidate) {
    const auto* pattern = dyn_cast<FunctionTemplateDecl>(candidate->getUnderlyingDecl());
    return pattern != nullptr &&
           llvm::any_of(llvm::zip(*pattern->getTemplateParameters(), name.template_arguments()), isNumberForFlag);
  });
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

std::optional<FailedCall> FailedCall::of(const Diagnostic& error, const Sema& sema) {
  FailedCall call;
  call.id_ = error.getID();
  call.caller_ = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  call.location_ = error.getLocation();
  switch (error.getID()) {
    case diag::err_ovl_ambiguous_oper_binary:
      call.operator_ =
          operatorSpelled(error.getArgKind(0) == DiagnosticsEngine::ak_c_string ? error.getArgCStr(0)
                                                                                : StringRef(error.getArgStdStr(0)));
      for (const unsigned index : {1, 2}) call.operands_.push_back(typeArgumentOf(error, index));
      return call;
    case diag::err_ovl_ambiguous_call:
    case diag::err_ovl_ambiguous_member_call:
    case diag::err_ovl_ambiguous_object_call:
    case diag::err_ovl_ambiguous_init:
    case diag::err_ovl_no_viable_function_in_call:
    case diag::err_ovl_no_viable_member_function_in_call:
      return call;
    default:
      return std::nullopt;
  }
}

void FailedCall::addNote(const Diagnostic& note) {
  if (note.getID() == diag::note_ovl_candidate) {
    candidates_.push_back(cast<FunctionDecl>(const_cast<NamedDecl*>(argumentOf<NamedDecl>(note, 2))));
  } else if (note.getID() == diag::note_ovl_candidate_bad_conv) {
    constexpr unsigned parameterType = 4;
    constexpr unsigned ordinal = 6;
    if (typeArgumentOf(note, parameterType)->isPointerType()) pointers_.push_back(note.getRawArg(ordinal));
  }
}

bool FailedCall::hasLaxArgument(const ASTContext& context) const {
  const ArrayRef<Expr*> parts = FailedCallFinder(location_, /*hasCallee=*/true).partsIn(caller_);
  const auto* name = parts.empty() ? nullptr : dyn_cast<OverloadExpr>(parts.front()->IgnoreParens());
  const auto isCastZero = [&](unsigned ordinal) {
    return ordinal < parts.size() && isa<ExplicitCastExpr, CXXScalarValueInitExpr>(parts[ordinal]->IgnoreParens()) &&
           integerValueOf(*parts[ordinal], context) == 0;
  };
  return name != nullptr && (llvm::any_of(pointers_, isCastZero) || passesNumberAsFlag(*name, context));
}

/// The object of a member comes first. Empty if Clang has not kept them.
SmallVector<Expr*> FailedCall::arguments(Sema& sema) const {
  SmallVector<Expr*> found;
  for (const QualType operand : operands_) found.push_back(objectOf(operand, location_, sema.Context));
  if (!found.empty()) return found;
  llvm::append_range(found,
                     FailedCallFinder(location_, /*hasCallee=*/id_ != diag::err_ovl_ambiguous_init).partsIn(caller_));
  if (found.empty() || id_ == diag::err_ovl_ambiguous_init || id_ == diag::err_ovl_ambiguous_object_call) return found;
  if (const auto* member = dyn_cast<UnresolvedMemberExpr>(found.front()->IgnoreParens())) {
    const QualType base = member->getBaseType();
    found.front() = objectOf(member->isArrow() ? base->getPointeeType() : base, location_, sema.Context);
  } else {
    found.erase(found.begin());
  }
  return found;
}

bool FailedCall::isResolvedByNvcc(Sema& sema) const {
  if (id_ == diag::err_ovl_no_viable_function_in_call || id_ == diag::err_ovl_no_viable_member_function_in_call)
    return hasLaxArgument(sema.Context);
  const SmallVector<Expr*> given = arguments(sema);
  if (given.empty()) {
    // A call that may be right is no error.
    const bool isLost =
        id_ == diag::err_ovl_ambiguous_init || (caller_ != nullptr && caller_->isTemplateInstantiation());
    return isLost && llvm::any_of(candidates_, [&](const FunctionDecl* each) {
             return mayConvertUnevenly(*candidates_.front(), *each);
           });
  }
  if (llvm::any_of(given, [](const Expr* each) { return each->isTypeDependent() || each->getType()->isVoidType(); }))
    return false;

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
  return llvm::any_of(viable, [&](const OverloadCandidate& one) {
    return (one.Function == nullptr || !one.Function->isDeleted()) &&
           llvm::none_of(
               one.Conversions,
               [](const ImplicitConversionSequence& each) { return each.isInitialized() && each.isAmbiguous(); }) &&
           llvm::all_of(viable, [&](const OverloadCandidate& other) {
             return &one == &other || isBetter(one, other) ||
                    (!isBetter(other, one) && breaksTie(one, other, given.size()));
           });
  });
}

}  // namespace cudals
