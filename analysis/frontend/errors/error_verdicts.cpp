#include "analysis/frontend/errors/error_verdicts.h"

#include <array>

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/ScopeInfo.h>
#include <llvm/ADT/StringSet.h>

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/constants.h"
#include "analysis/frontend/errors/lax_conversions.h"
#include "analysis/project/warning_numbers.h"

namespace cudals {

using namespace clang;

namespace {

enum class Verdict : std::uint8_t {
  Error,
  Warning,
  /// A warning about style, which is not worth a squiggle unless the build makes an error of it.
  MinorWarning,
  /// nvcc's front end accepts it, and only the host compiler, which never sees device code, does not.
  ErrorInHostCode,
  /// The same, where Clang does not recover.
  MisreadInDeviceCode,
  /// The same, in a declaration, which the host compiler does see.
  MisreadInDevicePass,
  ErrorOnceInstantiated,
  ErrorOutsideTemplates,
  /// After `typename`, the keyword `template` may be left out.
  ErrorOutsideTypeNames,
  /// The toolkit's headers do it, and nvcc allows them to.
  ErrorInUserCode,
  Accepted,
};

struct Entry {
  unsigned id = 0;
  Verdict verdict = Verdict::Error;
  unsigned number = 0;
};

// What nvcc 13.0 with GCC does. Where it rejects only some cases of an error, the milder verdict stands. Clang's other
// errors are errors, and its other warnings stay off.
constexpr auto verdicts = std::to_array<Entry>({
    {diag::compat_pre_cxx20_implicit_typename, Verdict::Error},
    {diag::ext_return_has_expr, Verdict::ErrorInHostCode},
    {diag::ext_return_missing_expr, Verdict::ErrorInHostCode},
    {diag::ext_increment_bool, Verdict::Error},
    {diag::ext_typecheck_addrof_temporary, Verdict::ErrorInHostCode},
    {diag::ext_designated_init_reordered, Verdict::Error},
    {diag::ext_init_list_constant_narrowing, Verdict::ErrorInHostCode},
    {diag::ext_init_list_type_narrowing, Verdict::Warning, warning::narrowing},
    {diag::ext_init_list_variable_narrowing, Verdict::Warning, warning::narrowing},
    {diag::warn_declspec_attribute_ignored, Verdict::Warning, warning::attributeWithoutEntity},
    {diag::warn_unused_variable, Verdict::MinorWarning, warning::unusedVariable},
    {diag::warn_unused_but_set_variable, Verdict::MinorWarning, warning::setButUnused},
    {diag::warn_deprecated, Verdict::MinorWarning, warning::deprecated},
    {diag::warn_deprecated_message, Verdict::MinorWarning, warning::deprecatedWithMessage},
    {diag::err_bad_reinterpret_cast_small_int, Verdict::ErrorInHostCode},
    {diag::err_template_kw_missing, Verdict::MisreadInDeviceCode},
    {diag::err_param_default_argument_references_param, Verdict::MisreadInDevicePass},
    {diag::err_found_in_dependent_base, Verdict::MisreadInDeviceCode},
    {diag::err_parameter_shadow_capture, Verdict::ErrorInHostCode},
    {diag::err_dangling_member, Verdict::Accepted},
    {diag::err_typecheck_ordered_comparison_of_pointer_and_zero, Verdict::ErrorInHostCode},
    {diag::err_typecheck_comparison_of_pointer_integer, Verdict::ErrorInHostCode},
    {diag::err_missing_dependent_template_keyword, Verdict::ErrorOutsideTypeNames},
    {diag::err_constexpr_local_var_non_literal_type, Verdict::ErrorOutsideTemplates},
    {diag::ext_in_class_initializer_float_type_cxx11, Verdict::Error},
    {diag::ext_explicit_specialization_storage_class, Verdict::Error},
    {diag::err_switch_into_protected_scope, Verdict::ErrorInHostCode},
    {diag::err_access, Verdict::ErrorOnceInstantiated},
    {diag::err_access_ctor, Verdict::ErrorOnceInstantiated},
    {diag::err_ovl_no_viable_oper, Verdict::ErrorOnceInstantiated},
    {diag::err_typecheck_assign_const, Verdict::ErrorOnceInstantiated},
    {diag::err_incomplete_member_access, Verdict::ErrorOnceInstantiated},
    {diag::err_lvalue_reference_bind_to_temporary, Verdict::ErrorOnceInstantiated},
    {diag::err_constexpr_redecl_mismatch, Verdict::ErrorInUserCode},
    {diag::err_mismatched_exception_spec, Verdict::ErrorInUserCode},
    {diag::err_typecheck_pointer_arith_void_type, Verdict::Accepted},
    {diag::err_variable_object_no_init, Verdict::Accepted},
    {diag::err_requires_positive_value, Verdict::Accepted},
    {diag::err_pragma_loop_compatibility, Verdict::Accepted},
    {diag::err_pragma_loop_precedes_nonloop, Verdict::Accepted},
    {diag::err_alignas_underaligned, Verdict::Accepted},
    {diag::err_alignas_missing_on_definition, Verdict::Accepted},
    {diag::err_alignas_mismatch, Verdict::Accepted},
    {diag::err_attribute_not_type_attr, Verdict::Accepted},
    {diag::err_attributes_misplaced, Verdict::Accepted},
    {diag::err_attribute_wrong_decl_type, Verdict::Accepted},
    {diag::err_attribute_wrong_decl_type_str, Verdict::Accepted},
    {diag::err_decl_attribute_invalid_on_stmt, Verdict::Accepted},
    {diag::err_mismatched_visibility, Verdict::Accepted},
    {diag::err_inline_decl_follows_def, Verdict::Accepted},
    {diag::err_using_dependent_value_is_type, Verdict::Accepted},
    {diag::err_access_decl, Verdict::Accepted},
    {diag::err_standalone_class_nested_name_specifier, Verdict::Accepted},
    {diag::err_param_default_argument_member_template_redecl, Verdict::Accepted},
    {diag::err_param_default_argument_template_redecl, Verdict::Accepted},
    {diag::err_explicit_instantiation_inline, Verdict::Accepted},
    {diag::err_explicit_instantiation_storage_class, Verdict::Accepted},
    {diag::err_pragma_file_or_compound_scope, Verdict::Accepted},
    {diag::err_main_arg_wrong, Verdict::Accepted},
    {diag::err_unevaluated_string_invalid_escape_sequence, Verdict::Accepted},
    {diag::err_asm_invalid_input_constraint, Verdict::Accepted},
    {diag::err_asm_invalid_output_constraint, Verdict::Accepted},
});

bool isInHostCode(const Sema& sema, const Job& job) {
  const FunctionDecl* function = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  return !job.pass.isDevice() && function != nullptr && runsOnHost(executionSpace(*function, false).space);
}

bool isReadByHostCompiler(const Sema& sema, const Job& job) {
  return !job.pass.isDevice() && (sema.getCurFunctionDecl(/*AllowLambda=*/true) == nullptr || isInHostCode(sema, job));
}

bool isPermissive(const Job& job) { return llvm::is_contained(job.settings.languageFlags, "-fpermissive"); }

bool convertsAnyway(const Diagnostic& diagnostic, const Sema& sema, const Job& job) {
  return !job.settings.isOpenCl &&
         isLaxConversion(diagnostic, sema, isReadByHostCompiler(sema, job) && !isPermissive(job));
}

bool followsTypename(SourceLocation location, const SourceManager& sources) {
  const auto [file, offset] = sources.getDecomposedSpellingLoc(location);
  const StringRef before = sources.getBufferData(file).take_front(offset);
  return before.substr(before.find_last_of(";{}=") + 1).contains("typename") && before.rtrim().ends_with("::");
}

/// As in `List<T>::Node List<T>::first()`, where nvcc looks the type up in the member's own class.
bool namesClassTwice(SourceLocation location, const SourceManager& sources) {
  const auto [file, offset] = sources.getDecomposedSpellingLoc(location);
  const StringRef text = sources.getBufferData(file);
  const StringRef head = text.slice(text.find_last_of(";{}", offset) + 1, text.find_first_of("(=;{", offset));
  llvm::StringSet<> seen;
  return llvm::any_of(llvm::split(head, '<'), [&](StringRef part) {
    const StringRef name = lastWordOf(part.rtrim());
    return !name.empty() && name != "template" && !seen.insert(name).second;
  });
}

/// The host's pass does not instantiate the bodies of device lambdas.
bool isInInstantiatedDeviceLambda(const Sema& sema) {
  return sema.inTemplateInstantiation() && llvm::any_of(sema.FunctionScopes, [](const sema::FunctionScopeInfo* scope) {
           const auto* lambda = dyn_cast<sema::LambdaScopeInfo>(scope);
           return lambda != nullptr && lambda->CallOperator != nullptr &&
                  executionSpace(*lambda->CallOperator, /*devicePass=*/false).space == Space::Device;
         });
}

bool precedesAngle(const Diagnostic& diagnostic, const Sema& sema) {
  if (diagnostic.getNumRanges() == 0) return false;
  const SourceManager& sources = sema.getSourceManager();
  const std::optional<Token> next =
      Lexer::findNextToken(sources.getSpellingLoc(diagnostic.getRange(0).getEnd()), sources, sema.getLangOpts());
  return next && next->is(tok::less);
}

/// Whether the text at `location` goes on with `.name` or `->name`, for a member that needs no object.
bool namesStaticMember(SourceLocation location, QualType object, const Sema& sema) {
  const SourceManager& sources = sema.getSourceManager();
  const std::optional<Token> access =
      Lexer::findNextToken(sources.getSpellingLoc(location), sources, sema.getLangOpts());
  if (!access || !access->isOneOf(tok::period, tok::arrow) || object.isNull()) return false;
  const std::optional<Token> name = Lexer::findNextToken(access->getLocation(), sources, sema.getLangOpts());
  const CXXRecordDecl* record = object->getPointeeCXXRecordDecl();
  if (!name || name->isNot(tok::raw_identifier) || record == nullptr) return false;
  const auto members = record->lookup(&sema.getASTContext().Idents.get(name->getRawIdentifier()));
  return llvm::none_of(members, [](const NamedDecl* member) { return member->isCXXInstanceMember(); });
}

/// Whether nvcc lets an inner function use a local of the outer one that it has not captured.
bool needsNoCapture(const VarDecl* variable, bool inHostCode) {
  if (variable == nullptr || isa<ParmVarDecl>(variable)) return false;
  if (inHostCode) return variable->isConstexpr() && variable->getType()->isRecordType();
  const bool awaitsInstantiation =
      variable->getType().isConstQualified() && variable->hasInit() && variable->getInit()->isValueDependent();
  return variable->isConstexpr() || awaitsInstantiation || isFoldableByNvcc(variable);
}

bool precedesArgumentsInAngles(SourceLocation location, const SourceManager& sources) {
  return StringRef(sources.getCharacterData(sources.getSpellingLoc(location))).split('(').first.contains('<');
}

/// For the errors of which nvcc accepts only some cases.
std::optional<Outcome> outcomeByArguments(const Diagnostic& diagnostic, const Sema& sema, const Job& job,
                                          CompilerError& error) {
  switch (diagnostic.getID()) {
    case diag::err_ovl_ambiguous_oper_binary:
      // A braced list, whose type shows as void, is assigned to the class itself.
      if (llvm::is_contained(error.types, "void") && !isInHostCode(sema, job)) return Outcome::Accepted;
      break;
    case diag::err_ovl_unresolvable:
    case diag::err_bound_member_function:
      // Without the keyword `template`, Clang has read `::name<1>(x)` as two comparisons.
      if (!sema.CodeSynthesisContexts.empty() && !isInHostCode(sema, job) && precedesAngle(diagnostic, sema))
        return Outcome::Misread;
      break;
    case diag::compat_pre_cxx20_implicit_typename:
      if (sema.CurContext->isFileContext() && namesClassTwice(diagnostic.getLocation(), sema.getSourceManager()))
        return Outcome::Accepted;
      break;
    case diag::err_typename_missing:
      // Without the keyword, Clang has read the cast `T::Type(x)` as a call.
      if (sema.inTemplateInstantiation() && !isInHostCode(sema, job)) return Outcome::Misread;
      break;
    case diag::err_tag_reference_non_tag:
      // `class T::Name` may be an alias.
      if (sema.inTemplateInstantiation()) return Outcome::Misread;
      break;
    case diag::err_lambda_impcap:
    case diag::err_reference_to_local_in_enclosing_context:
      if (needsNoCapture(dyn_cast<VarDecl>(argumentOf<NamedDecl>(diagnostic, 0)), isInHostCode(sema, job)))
        return Outcome::Accepted;
      break;
    case diag::err_not_found_by_two_phase_lookup:
      if (error.name.starts_with("operator") && !isNameCharacter(error.name[8]) && !isInHostCode(sema, job))
        return Outcome::Accepted;
      break;
    case diag::err_template_kw_refers_to_non_template:
      if (sema.inTemplateInstantiation() &&
          !precedesArgumentsInAngles(diagnostic.getLocation(), sema.getSourceManager()))
        return Outcome::Misread;
      break;
    case diag::err_template_param_shadow:
      if (sema.getCurFunctionDecl() != nullptr && !sema.getCurScope()->isFunctionScope() && !isInHostCode(sema, job))
        return Outcome::Accepted;
      break;
    case diag::err_auto_not_allowed:
      // As the type of a parameter, GCC takes it before C++20 too.
      if (diagnostic.getRawArg(1) == 0 && sema.getLangOpts().CPlusPlus14 && !sema.getLangOpts().CPlusPlus20)
        return Outcome::Misread;
      break;
    case diag::err_no_member: {
      const DeclContext* scope = diagnostic.getArgKind(1) == DiagnosticsEngine::ak_declcontext
                                     ? argumentOf<DeclContext>(diagnostic, 1)
                                     : nullptr;
      error.waitsForInstantiation |= scope != nullptr && scope->isDependentContext();
      break;
    }
    case diag::err_bad_reinterpret_cast_small_int:
    case diag::ext_typecheck_addrof_temporary:
    case diag::ext_in_class_initializer_float_type_cxx11:
    case diag::err_member_extra_qualification:
    case diag::err_found_in_dependent_base:
      if (isPermissive(job))
        return diagnostic.getID() == diag::err_found_in_dependent_base ? Outcome::Misread : Outcome::Accepted;
      break;
    case diag::err_explicit_instantiation_unqualified_wrong_namespace:
      if (isa<CXXRecordDecl, ClassTemplateDecl>(argumentOf<NamedDecl>(diagnostic, 0))) return Outcome::Accepted;
      break;
    case diag::ext_init_list_constant_narrowing:
      error.waitsForInstantiation = true;
      if (job.settings.warnings.allOff || llvm::is_contained(job.settings.languageFlags, "-Wno-narrowing"))
        return Outcome::Accepted;
      break;
    case diag::err_missing_type_specifier:
      if (Lexer::getSourceText(CharSourceRange::getTokenRange(diagnostic.getLocation()), sema.getSourceManager(),
                               sema.getLangOpts()) == "main")
        return Outcome::Accepted;
      break;
    default:
      break;
  }
  return std::nullopt;
}

}  // namespace

void enableWarningsOfNvcc(DiagnosticsEngine& engine, const BuildSettings& settings) {
  for (const Entry& entry : verdicts) {
    const auto chosen = settings.warnings.byNumber.find(entry.number);
    const bool promoted = chosen != settings.warnings.byNumber.end() && chosen->second != WarningAction::Warn
                              ? chosen->second == WarningAction::Error
                              : settings.warnings.allAreErrors;
    if (engine.getDiagnosticIDs()->isWarningOrExtension(entry.id) &&
        (entry.verdict != Verdict::MinorWarning || promoted)) {
      engine.setSeverity(entry.id, diag::Severity::Warning, {});
    }
  }
}

Outcome outcomeOf(const Diagnostic& diagnostic, DiagnosticsEngine::Level level, const Sema& sema, const Job& job,
                  CompilerError& error) {
  const SourceManager& sources = sema.getSourceManager();
  const auto reportedIf = [](bool applies) { return applies ? Outcome::Reported : Outcome::Accepted; };
  // nvcc's device pass does not read a template's body until it instantiates it.
  error.waitsForInstantiation = job.pass.isDevice();
  if (!job.pass.isDevice() && level >= DiagnosticsEngine::Error && isInInstantiatedDeviceLambda(sema))
    return Outcome::Misread;
  if (const std::optional<Outcome> special = outcomeByArguments(diagnostic, sema, job, error)) return *special;
  if (convertsAnyway(diagnostic, sema, job)) return Outcome::Misread;
  const auto* entry = llvm::find_if(
      verdicts, [&](const Entry& each) { return each.id == diagnostic.getID() && !job.settings.isOpenCl; });
  if (entry == verdicts.end()) {
    // A pragma meant for the host compiler may have turned on one of Clang's warnings.
    return reportedIf(level >= DiagnosticsEngine::Error &&
                      !diagnostic.getDiags()->getDiagnosticIDs()->isWarningOrExtension(diagnostic.getID()));
  }
  switch (entry->verdict) {
    case Verdict::ErrorOnceInstantiated:
      error.waitsForInstantiation = true;
      [[fallthrough]];
    case Verdict::Error:
      return Outcome::Reported;
    case Verdict::MinorWarning:
      error.onlyIfPromoted = true;
      [[fallthrough]];
    case Verdict::Warning:
      error.warningNumber = entry->number;
      return reportedIf(sema.CodeSynthesisContexts.empty() && !sources.isInSystemHeader(diagnostic.getLocation()));
    case Verdict::ErrorInHostCode:
      return reportedIf(isInHostCode(sema, job));
    case Verdict::MisreadInDeviceCode:
      return isInHostCode(sema, job) ? Outcome::Reported : Outcome::Misread;
    case Verdict::MisreadInDevicePass:
      return job.pass.isDevice() ? Outcome::Misread : Outcome::Reported;
    case Verdict::ErrorInUserCode:
      return reportedIf(!sources.isInSystemHeader(diagnostic.getLocation()));
    case Verdict::ErrorOutsideTemplates:
      return reportedIf(!sema.CurContext->isDependentContext());
    case Verdict::ErrorOutsideTypeNames:
      return reportedIf(!followsTypename(diagnostic.getLocation(), sources));
    case Verdict::Accepted:
      break;
  }
  return Outcome::Accepted;
}

bool excusesError(const Diagnostic& note, const Sema& sema, const Job& job) {
  const auto variableIn = [&](unsigned argument) { return dyn_cast<VarDecl>(argumentOf<NamedDecl>(note, argument)); };
  switch (note.getID()) {
    case diag::note_constexpr_this:
      // A static member may be named through `this`, or through a reference.
      return namesStaticMember(note.getLocation(), const_cast<Sema&>(sema).getCurrentThisType(), sema);
    case diag::note_constexpr_function_param_value_unknown:
    case diag::note_constexpr_var_init_non_constant:
      return isFoldableByNvcc(variableIn(0)) ||
             (variableIn(0) != nullptr && namesStaticMember(note.getLocation(), variableIn(0)->getType(), sema));
    case diag::note_constexpr_ltor_non_constexpr:
      return !isReadByHostCompiler(sema, job) && isFoldableByNvcc(variableIn(0));
    case diag::note_constexpr_unscoped_enum_out_of_range:
      return true;
    case diag::note_constexpr_invalid_function: {
      const auto* callee = dyn_cast<FunctionDecl>(argumentOf<NamedDecl>(note, 2));
      return callee != nullptr && callee->isExternC() &&
             llvm::is_contained({"abs", "labs", "llabs", "strlen"}, callee->getName());
    }
    case diag::note_constexpr_large_shift:
    case diag::note_constexpr_overflow:
    case diag::note_constexpr_invalid_cast:
    case diag::note_constexpr_lshift_of_negative:
    case diag::note_constexpr_float_arithmetic:
    case diag::note_expr_divide_by_zero:
      return !isReadByHostCompiler(sema, job);
    default:
      return convertsAnyway(note, sema, job);
  }
}

}  // namespace cudals
