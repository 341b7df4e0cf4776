#include "analysis/frontend/errors/error_log.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/written_tokens.h"
#include "analysis/frontend/errors/diagnostic_arguments.h"
#include "analysis/frontend/errors/nvcc_warnings.h"

namespace cudals {

using namespace clang;

namespace {

constexpr std::size_t mostNotes = 12;

/// Whether the place is the last `<` of `<<<`.
bool opensLaunch(SourceLocation place, const ASTContext& context) {
  const WrittenToken token = tokenAt(place, context);
  return token.is(tok::less) && tokenBefore(token, context).is(tok::lessless);
}

CompilerErrorKind kindOf(const Diagnostic& diagnostic, const Sema* sema) {
  using enum CompilerErrorKind;
  switch (diagnostic.getID()) {
    case diag::err_expected_expression:
      return sema != nullptr && opensLaunch(diagnostic.getLocation(), sema->getASTContext()) ? LaunchBrackets : Other;
    case diag::err_pp_file_not_found:
      return MissingInclude;
    case diag::err_undeclared_var_use:
    case diag::err_undeclared_use:
    case diag::err_unknown_typename:
    case diag::err_no_template:
    case diag::err_not_found_by_two_phase_lookup:
      return UndeclaredName;
    case diag::err_no_member:
    case diag::err_no_member_template:
    case diag::err_typename_nested_not_found:
      return NoMember;
    case diag::err_template_instantiate_undefined:
    case diag::err_typecheck_decl_incomplete_type:
      return IncompleteType;
    case diag::err_ovl_no_viable_function_in_call:
      return NoMatchingCall;
    case diag::err_ovl_ambiguous_call:
      return AmbiguousCall;
    case diag::err_ovl_ambiguous_oper_binary:
      return AmbiguousOperator;
    case diag::err_typecheck_invalid_operands:
    case diag::err_ovl_no_viable_oper:
      return NoOperator;
    case diag::err_redefinition:
    case diag::err_member_redeclared:
    case diag::err_static_non_static:
      return Redefinition;
    case diag::err_pp_hash_error:
      return ErrorDirective;
    case diag::err_redeclaration_different_type:
      return ConflictingExtern;
    case diag::err_attribute_argument_n_type:
      // Only `annotate`, which stands for CUDA's attributes, asks for a constant of any type.
      return diagnostic.getRawArg(2) == AANT_ArgumentConstantExpr ? AttributeNeedsConstant : Other;
    case diag::warn_declspec_attribute_ignored:
      return IgnoredAnnotation;
    default:
      return Other;
  }
}

bool isFollowedBySkipping(unsigned id) {
  return llvm::is_contained<unsigned>(
      {diag::err_expected, diag::err_expected_after, diag::err_expected_either, diag::err_expected_expression,
       diag::err_expected_lparen_after, diag::err_expected_while, diag::err_expected_semi_for,
       diag::err_expected_semi_declaration, diag::err_expected_semi_after_stmt, diag::err_expected_lambda_body,
       diag::err_expected_unqualified_id, diag::err_expected_type, diag::err_expected_lparen_after_type,
       diag::err_expected_less_after},
      id);
}

bool wantsConstant(unsigned id) {
  return llvm::is_contained<unsigned>(
      {diag::err_constexpr_var_requires_const_init, diag::err_expr_not_cce, diag::err_expr_not_ice,
       diag::err_static_assert_expression_is_not_constant, diag::err_in_class_initializer_non_constant},
      id);
}

std::string messageOf(const Diagnostic& diagnostic) {
  // The condition of an assertion may spell out what stands for nvcc's built-ins.
  if (diagnostic.getID() == diag::err_static_assert_requirement_failed &&
      diagnostic.getArgStdStr(0).find("__cudals") != std::string::npos)
    return "static assertion failed" + (diagnostic.getRawArg(1) == 0 ? ": " + diagnostic.getArgStdStr(2) : "");
  SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  return std::string(message);
}

bool isIncomplete(QualType type) {
  while (!type->getPointeeType().isNull()) type = type->getPointeeType();
  return type->getBaseElementTypeUnsafe()->isRecordType() && type->isIncompleteType();
}

bool namesRepairHelper(const Diagnostic& diagnostic) {
  return llvm::any_of(typeArgumentsOf(diagnostic), [](QualType type) {
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    return record != nullptr && isRepairHelper(*record);
  });
}

/// The first of the places that a repair has inserted, if the error is that repair's doing.
SourceLocation repairBehind(const Evidence& evidence) {
  const bool namesHelper = namesRepairHelper(evidence.diagnostic);
  const auto isOneOf = [&](std::initializer_list<unsigned> ids) { return llvm::is_contained(ids, evidence.errorId); };
  // These are about the value of an expression, which may just start with a patch.
  if (!namesHelper && isOneOf({diag::err_static_assert_requirement_failed, diag::err_static_assert_failed,
                               diag::err_init_conversion_failed, diag::err_typecheck_nonviable_condition}))
    return {};
  SmallVector<SourceLocation> places = {evidence.errorPlace};
  // These two lie at a name, and have the keyword before it among their ranges.
  if (namesHelper || isOneOf({diag::err_template_kw_refers_to_non_template, diag::err_typename_nested_not_type}))
    llvm::append_range(places, llvm::map_range(evidence.ranges, std::mem_fn(&SourceRange::getBegin)));
  const auto* inserted = llvm::find_if(places, [&](SourceLocation place) {
    return repairThatInserted(place, evidence.sema.getSourceManager()).has_value();
  });
  return inserted != places.end() ? *inserted : SourceLocation();
}

/// Returns whether a repair has inserted the token. If so, the error is none of the user's, and takes that repair back.
bool blameRepair(LoggedError& logged, SourceLocation token, const SourceManager& sources) {
  const std::optional<unsigned> number = repairThatInserted(token, sources);
  if (!number) return false;
  logged.excuse = Recovery::Mend;
  // The repairs in a precompiled prefix have other numbers, and cannot be taken back.
  if (!sources.isLoadedSourceLocation(token)) logged.causedByRepair = number;
  return true;
}

/// Clang gives up a function that it has to instantiate on the spot, and then misses it at each use.
bool followsFrom(const LoggedError& logged, const LoggedError& excused) {
  const auto isMissed = [&](const FunctionDecl* function) {
    const auto isAtIt = [&](const SpotNote& note) { return firstOf(note.spot) == function->getLocation(); };
    return function->isInvalidDecl() &&
           (function->getNameAsString() == logged.error.name || llvm::any_of(logged.error.notes, isAtIt));
  };
  // Nor can it evaluate a function of which it has lost a part, and it does not say why.
  const bool isConstexpr = (excused.function != nullptr && excused.function->isConstexpr()) ||
                           llvm::any_of(excused.instantiating, std::mem_fn(&FunctionDecl::isConstexpr));
  return llvm::any_of(excused.instantiating, isMissed) || (isConstexpr && logged.isUnexplainedConstant) ||
         (logged.function == excused.function &&
          llvm::is_contained(ArrayRef(excused.trail).drop_front(), logged.trail.front()));
}

void readArguments(const Diagnostic& diagnostic, const PrintingPolicy& policy, CompilerError& error) {
  const auto setName = [&](StringRef name) {
    if (error.name.empty()) error.name = name.str();
  };
  for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i) {
    // An argument that the message does not use may be null.
    if (diagnostic.getArgKind(i) != DiagnosticsEngine::ak_std_string && argumentOf<void>(diagnostic, i) == nullptr)
      continue;
    switch (diagnostic.getArgKind(i)) {
      case DiagnosticsEngine::ak_std_string:
        setName(diagnostic.getArgStdStr(i));
        break;
      case DiagnosticsEngine::ak_identifierinfo:
        setName(diagnostic.getArgIdentifier(i)->getName());
        break;

      case DiagnosticsEngine::ak_declarationname:
        setName(DeclarationName::getFromOpaqueInteger(diagnostic.getRawArg(i)).getAsString());
        break;
      case DiagnosticsEngine::ak_nameddecl:
        setName(argumentOf<NamedDecl>(diagnostic, i)->getNameAsString());
        break;
      case DiagnosticsEngine::ak_qualtype:
        error.types.push_back(
            typeArgumentOf(diagnostic, i).getCanonicalType().getUnqualifiedType().getAsString(policy));
        break;
      case DiagnosticsEngine::ak_declcontext:
        if (const auto* scope = dyn_cast<NamedDecl>(argumentOf<DeclContext>(diagnostic, i))) {
          error.types.push_back(scope->getQualifiedNameAsString());
        }
        break;
      default:
        break;
    }
  }
  for (const CharSourceRange& range : diagnostic.getRanges()) error.operands.push_back(spotOf(range.getAsRange()));
}

void readSuggestions(const Diagnostic& diagnostic, CompilerError& error) {
  for (const FixItHint& hint : diagnostic.getFixItHints()) {
    const bool inserts = hint.RemoveRange.isCharRange() && hint.RemoveRange.getBegin() == hint.RemoveRange.getEnd();
    if (hint.InsertFromRange.isValid() || (!inserts && hint.RemoveRange.isCharRange())) {
      error.suggestions.clear();
      return;
    }
    error.suggestions.push_back({spotOf(hint.RemoveRange.getAsRange()), !inserts, hint.CodeToInsert});
  }
}

}  // namespace

bool hasDeferredBody(const FunctionDecl& function) {
  return !function.isConstexpr() && function.getDeclaredReturnType()->getContainedDeducedType() == nullptr;
}

void ErrorLog::attach(Parser& parser) {
  parser_ = &parser;
  sema_ = &parser.getActions();
  enableWarningsOfNvcc(sema_->getDiagnostics(), job_.settings);
}

Evidence ErrorLog::evidenceOf(const Diagnostic& diagnostic) const {
  return {diagnostic, *sema_, job_, last_.id, last_.place, last_.ranges, last_.subject};
}

void ErrorLog::use(const Excuse& excuse) {
  usedLeniencies_.insert(excuse.leniency);
  const Recovery recovery = excuse.leniency->recovery;
  if (recovery != Recovery::Resolve && recovery != Recovery::Postpone) excusedPlaces_.push_back(last_.place);
}

void ErrorLog::addNote(const Diagnostic& note) {
  LoggedError& logged = errors_.back();
  if (logged.error.notes.size() < mostNotes)
    logged.error.notes.push_back({spotOf(note.getLocation()), messageOf(note)});
  if (sema_ == nullptr) return;
  logged.isUnexplainedConstant &=
      note.getID() == diag::note_invalid_subexpr_in_const_expr || note.getID() == diag::note_constexpr_call_here;
  // The helpers of repairs have no bodies, so a constant cannot call them.
  if (note.getID() == diag::note_constexpr_invalid_function &&
      blameRepair(logged, note.getLocation(), sema_->getSourceManager()))
    return;
  SmallVector<Excuse, 1> excuses = excusesFor(evidenceOf(note));
  if (!excuses.empty()) use(excuses.front());
  if (!excuses.empty() && excuses.front().leniency->recovery == Recovery::Mend && !logged.excuse) {
    logged.excuse = Recovery::Mend;
    logged.repair = std::move(excuses.front().repair);
  }
  if (logged.failedCall) logged.failedCall->addNote(note, !excuses.empty());
}

bool ErrorLog::applyLeniencies(const Diagnostic& diagnostic, LoggedError& logged) {
  last_ = {diagnostic.getID(), diagnostic.getLocation(), {}, subjectOf(diagnostic)};
  for (const CharSourceRange& range : diagnostic.getRanges()) last_.ranges.push_back(range.getAsRange());
  const Evidence evidence = evidenceOf(diagnostic);
  if (namesRepairHelper(diagnostic)) logged.excuse = Recovery::Mend;
  if (blameRepair(logged, repairBehind(evidence), sema_->getSourceManager()) || logged.excuse) return true;
  for (Excuse& excuse : excusesFor(evidence)) {
    use(excuse);
    const Recovery recovery = excuse.leniency->recovery;
    if (recovery == Recovery::Accept) return false;
    if (recovery == Recovery::Postpone) {
      logged.error.waitsForInstantiation = true;
    } else if (recovery == Recovery::Resolve) {
      logged.failedCall.emplace(evidence);
    } else {
      logged.excuse = recovery;
      logged.repair = std::move(excuse.repair);
      break;
    }
  }
  return true;
}

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) {
  if (level == DiagnosticsEngine::Note) {
    if (takesNotes_) addNote(diagnostic);
    return;
  }
  if (diagnostic.getID() == diag::err_constexpr_redecl_mismatch) {
    refused_.push_back(cast<FunctionDecl>(argumentOf<NamedDecl>(diagnostic, 0)));
  }
  // nvcc's device pass does not read a template's body until it instantiates it.
  LoggedError logged{.error = {.waitsForInstantiation = job_.pass.isDevice()}, .trail = {diagnostic.getLocation()}};
  takesNotes_ = true;
  if (sema_ != nullptr) {
    // Keeps Clang from adding the stack of instantiations as notes.
    sema_->LastEmittedCodeSynthesisContextDepth = sema_->CodeSynthesisContexts.size();
    takesNotes_ = isSaidByNvcc(diagnostic, level, *sema_, logged.error) && applyLeniencies(diagnostic, logged);
    if (!takesNotes_ && diagnostic.getID() == diag::err_constexpr_local_var_non_literal_type) {
      wronglyInvalid_.push_back(sema_->getCurFunctionDecl(/*AllowLambda=*/true));
      // Inside a namespace, nothing else tells that the function has ended.
      sema_->getPreprocessor().setTokenWatcher([this](const Token&) { restoreValidity(); });
    }
    if (!takesNotes_) return;
    findCause(logged);
    readArguments(diagnostic, sema_->getPrintingPolicy(), logged.error);
    logged.isUnexplainedConstant = wantsConstant(diagnostic.getID());
    logged.namesIncompleteType = llvm::any_of(typeArgumentsOf(diagnostic), isIncomplete);
    if (!preprocessing_ && isFollowedBySkipping(diagnostic.getID())) braceGuard_.protect(*parser_);
  }
  logged.error.kind = kindOf(diagnostic, sema_);
  logged.error.namesTemplate = diagnostic.getID() == diag::err_no_template;
  logged.error.spot = spotOf(diagnostic.getLocation());
  logged.error.message = messageOf(diagnostic);
  readSuggestions(diagnostic, logged.error);
  errors_.push_back(std::move(logged));
  isSettled_ = false;
}

void ErrorLog::restoreValidity() {
  for (FunctionDecl* function : std::exchange(wronglyInvalid_, {})) {
    if (function != nullptr) function->setInvalidDecl(false);
  }
}

void ErrorLog::settle() {
  if (isSettled_ || sema_ == nullptr) return;
  std::vector<std::size_t> excused;
  // By index, since a conversion that is tried again may log an error.
  for (std::size_t i = 0; i < errors_.size(); ++i) {
    const std::optional<FailedCall> failedCall = std::exchange(errors_[i].failedCall, std::nullopt);
    Judgement repair = failedCall ? failedCall->judge(*sema_) : std::nullopt;
    LoggedError& logged = errors_[i];
    if (repair && logged.excuse != Recovery::LeaveToDevicePass) {
      logged.excuse = Recovery::Mend;
      logged.repair = std::move(*repair);
      excusedPlaces_.push_back(logged.trail.front());
    }
    for (const std::size_t earlier : excused) {
      if (!logged.excuse && followsFrom(logged, errors_[earlier])) logged.excuse = errors_[earlier].excuse;
    }
    if (logged.excuse) excused.push_back(i);
  }
  isSettled_ = true;
}

ErrorLog::RepairRequests ErrorLog::takeRepairs() {
  settle();
  RepairRequests requests;
  for (LoggedError& logged : errors_) {
    if (!logged.repair.empty() &&
        (!logged.liesInInstantiation || llvm::all_of(logged.repair, std::mem_fn(&Patch::suitsAnyType))))
      requests.wanted.push_back(std::exchange(logged.repair, {}));
    if (const auto number = std::exchange(logged.causedByRepair, std::nullopt)) requests.faulty.push_back(*number);
  }
  return requests;
}

void ErrorLog::findCause(LoggedError& logged) const {
  logged.cause = preprocessing_ ? ErrorCause::Preprocessing : ErrorCause::Parsing;
  if (preprocessing_) return;
  logged.liesInInstantiation = sema_->inTemplateInstantiation();
  logged.function = sema_->getCurFunctionDecl(/*AllowLambda=*/true);
  // A faulty class template fails silently at its first instantiation, and at no later use.
  if (logged.function == nullptr && sema_->CurContext->isDependentContext()) logged.cause = ErrorCause::RememberedWork;
  bool isBelowDeferred = false;
  for (const Sema::CodeSynthesisContext& frame : llvm::reverse(sema_->CodeSynthesisContexts)) {
    const auto* function = frame.Kind == Sema::CodeSynthesisContext::TemplateInstantiation
                               ? dyn_cast<FunctionDecl>(frame.Entity)
                               : nullptr;
    if (function != nullptr) logged.instantiating.push_back(function);
    // A lambda is made anew whenever the body around it is.
    const bool isLocal = frame.Kind == Sema::CodeSynthesisContext::LambdaExpressionSubstitution ||
                         (function != nullptr && enclosingFunction(*function) != nullptr);
    if (!isBelowDeferred && !isLocal) {
      isBelowDeferred = function != nullptr && hasDeferredBody(*function);
      if (isBelowDeferred) logged.function = function;
      if (logged.cause == ErrorCause::Parsing) {
        logged.cause = isBelowDeferred ? ErrorCause::DeferredInstantiation : ErrorCause::RememberedWork;
      }
    }
    if (!isBelowDeferred) logged.trail.push_back(frame.PointOfInstantiation);
    if (const auto* entity = dyn_cast_or_null<NamedDecl>(frame.Entity)) {
      std::string message = "'";
      llvm::raw_string_ostream out(message);
      entity->getNameForDiagnostic(out, sema_->getPrintingPolicy(), /*Qualified=*/false);
      (isBelowDeferred ? logged.outerInstantiations : logged.error.instantiations)
          .push_back({spotOf(frame.PointOfInstantiation), shortened(message) + "' is needed here"});
    }
  }
}

}  // namespace cudals
