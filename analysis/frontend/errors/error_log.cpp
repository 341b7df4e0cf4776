#include "analysis/frontend/errors/error_log.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/errors/error_verdicts.h"

namespace cudals {

using namespace clang;

namespace {

constexpr std::size_t mostNotes = 12;

CompilerErrorKind kindOf(unsigned id) {
  using enum CompilerErrorKind;
  switch (id) {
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
      return AttributeNeedsConstant;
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

std::string messageOf(const Diagnostic& diagnostic) {
  SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  // The condition of an assertion may spell out what stands for nvcc's built-ins.
  const auto [head, condition] = message.str().split(" due to requirement '");
  if (condition.contains("__cudals")) return head.str() + condition.substr(condition.find("': ")).substr(1).str();
  return std::string(message);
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

void ErrorLog::addNote(const Diagnostic& note) {
  LoggedError& last = errors_.back();
  // In `__launch_bounds__(policy().threads)`, Clang wants the member's address to be the constant.
  if (last.error.kind == CompilerErrorKind::AttributeNeedsConstant && note.getID() == diag::note_constexpr_non_global) {
    errors_.pop_back();
    takesNotes_ = false;
    return;
  }
  if (sema_ != nullptr && excusesError(note, *sema_, job_)) {
    last.isMisreading = true;
    ++leniencies_;
  }
  if (last.failedCall) last.failedCall->addNote(note);
  if (last.error.notes.size() < mostNotes) last.error.notes.push_back({spotOf(note.getLocation()), messageOf(note)});
}

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) {
  if (level == DiagnosticsEngine::Note) {
    if (takesNotes_) addNote(diagnostic);
    return;
  }
  if (diagnostic.getID() == diag::err_constexpr_redecl_mismatch) {
    refused_.push_back(cast<FunctionDecl>(argumentOf<NamedDecl>(diagnostic, 0)));
  }
  LoggedError logged;
  if (sema_ != nullptr) {
    findCause(logged);
    // Keeps Clang from adding the stack of instantiations as notes.
    sema_->LastEmittedCodeSynthesisContextDepth = sema_->CodeSynthesisContexts.size();
    readArguments(diagnostic, sema_->getPrintingPolicy(), logged.error);
  }
  const Outcome outcome =
      sema_ != nullptr ? outcomeOf(diagnostic, level, *sema_, job_, logged.error) : Outcome::Reported;
  takesNotes_ = outcome != Outcome::Accepted;
  if (outcome != Outcome::Reported && diagnostic.getLocation().isValid() &&
      !diagnostic.getSourceManager().isInSystemHeader(diagnostic.getLocation()))
    ++leniencies_;
  if (!takesNotes_) {
    if (diagnostic.getID() == diag::err_constexpr_local_var_non_literal_type) {
      wronglyInvalid_.push_back(sema_->getCurFunctionDecl(/*AllowLambda=*/true));
      // Inside a namespace, nothing else tells that the function has ended.
      sema_->getPreprocessor().setTokenWatcher([this](const Token&) { restoreValidity(); });
    }
    return;
  }
  if (parser_ != nullptr && !preprocessing_ && isFollowedBySkipping(diagnostic.getID())) braceGuard_.protect(*parser_);
  logged.isMisreading = outcome == Outcome::Misread || namesMisreadFunction(logged.error);
  if (sema_ != nullptr && !job_.settings.isOpenCl) logged.failedCall = FailedCall::of(diagnostic, *sema_);
  logged.error.kind = kindOf(diagnostic.getID());
  logged.error.spot = spotOf(diagnostic.getLocation());
  logged.error.message = messageOf(diagnostic);
  readSuggestions(diagnostic, logged.error);
  errors_.push_back(std::move(logged));
}

bool ErrorLog::namesMisreadFunction(const CompilerError& error) const {
  const auto isIt = [&](const FunctionDecl* function) {
    return function->isInvalidDecl() && function->getNameAsString() == error.name;
  };
  return llvm::any_of(
      errors_, [&](const LoggedError& each) { return each.isMisreading && llvm::any_of(each.instantiating, isIt); });
}

void ErrorLog::restoreValidity() {
  for (FunctionDecl* function : std::exchange(wronglyInvalid_, {})) {
    if (function != nullptr) function->setInvalidDecl(false);
  }
}

void ErrorLog::settleFailedCalls() {
  const unsigned before = leniencies_;
  // By index, since a conversion that is tried again may log an error.
  for (std::size_t i = 0; i < errors_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    const std::optional<FailedCall> failedCall = std::exchange(errors_[i].failedCall, std::nullopt);
    if (failedCall && failedCall->isResolvedByNvcc(*sema_)) {
      errors_[i].isMisreading = true;
      ++leniencies_;
    } else if (leniencies_ != before) {
      errors_[i].isMisreading |= namesMisreadFunction(errors_[i].error);
    }
  }
}

void ErrorLog::findCause(LoggedError& logged) const {
  logged.cause = preprocessing_ ? ErrorCause::Preprocessing : ErrorCause::Parsing;
  if (preprocessing_) return;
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
