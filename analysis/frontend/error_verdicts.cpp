#include "analysis/frontend/error_verdicts.h"

#include <array>

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>

#include "analysis/build/warning_numbers.h"
#include "analysis/frontend/annotations.h"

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
  ErrorOnceInstantiated,
  /// The toolkit's headers do it, and nvcc allows them to.
  ErrorInUserCode,
  Accepted,
};

struct Entry {
  unsigned id = 0;
  Verdict verdict = Verdict::Error;
  unsigned number = 0;
};

// Each entry is what nvcc 13.0 with GCC does. Clang's other errors are errors, and its other warnings stay off.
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
    {diag::err_template_kw_missing, Verdict::ErrorInHostCode},
    {diag::err_switch_into_protected_scope, Verdict::ErrorInHostCode},
    {diag::err_access, Verdict::ErrorOnceInstantiated},
    {diag::err_access_ctor, Verdict::ErrorOnceInstantiated},
    {diag::err_ovl_no_viable_oper, Verdict::ErrorOnceInstantiated},
    {diag::err_typecheck_assign_const, Verdict::ErrorOnceInstantiated},
    {diag::err_incomplete_member_access, Verdict::ErrorOnceInstantiated},
    {diag::err_constexpr_redecl_mismatch, Verdict::ErrorInUserCode},
    {diag::err_mismatched_exception_spec, Verdict::ErrorInUserCode},
    {diag::err_typecheck_pointer_arith_void_type, Verdict::Accepted},
    {diag::err_variable_object_no_init, Verdict::Accepted},
    {diag::err_requires_positive_value, Verdict::Accepted},
    {diag::err_pragma_loop_compatibility, Verdict::Accepted},
    {diag::err_pragma_loop_precedes_nonloop, Verdict::Accepted},
    {diag::err_asm_invalid_input_constraint, Verdict::Accepted},
    {diag::err_asm_invalid_output_constraint, Verdict::Accepted},
});

bool isInHostCode(const Sema& sema, const Job& job) {
  const FunctionDecl* function = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  return !job.pass.isDevice() && function != nullptr && runsOnHost(executionSpace(*function, false).space);
}

}  // namespace

void enableWarningsOfNvcc(DiagnosticsEngine& engine, const BuildSettings& settings) {
  for (const Entry& entry : verdicts) {
    const auto chosen = settings.warnings.byNumber.find(entry.number);
    const bool promoted =
        chosen != settings.warnings.byNumber.end() ? chosen->second == WarningAction::Error : settings.warnings.allAreErrors;
    if (engine.getDiagnosticIDs()->isWarningOrExtension(entry.id) && (entry.verdict != Verdict::MinorWarning || promoted)) {
      engine.setSeverity(entry.id, diag::Severity::Warning, {});
    }
  }
}

bool isVerdictOfNvcc(const Diagnostic& diagnostic, DiagnosticsEngine::Level level, const Sema& sema, const Job& job,
                     CompilerError& error) {
  // nvcc's device pass does not read a template's body until it instantiates it.
  error.waitsForInstantiation = job.pass.isDevice();
  const auto* entry = llvm::find_if(verdicts, [&](const Entry& each) { return each.id == diagnostic.getID(); });
  if (entry == verdicts.end()) {
    // A pragma meant for the host compiler may have turned on one of Clang's warnings.
    return level >= DiagnosticsEngine::Error && !diagnostic.getDiags()->getDiagnosticIDs()->isWarningOrExtension(diagnostic.getID());
  }
  switch (entry->verdict) {
    case Verdict::ErrorOnceInstantiated:
      error.waitsForInstantiation = true;
      [[fallthrough]];
    case Verdict::Error:
      return true;
    case Verdict::MinorWarning:
      error.onlyIfPromoted = true;
      [[fallthrough]];
    case Verdict::Warning:
      error.warningNumber = entry->number;
      return sema.CodeSynthesisContexts.empty() && !sema.getSourceManager().isInSystemHeader(diagnostic.getLocation());
    case Verdict::ErrorInHostCode:
      return isInHostCode(sema, job);
    case Verdict::ErrorInUserCode:
      return !sema.getSourceManager().isInSystemHeader(diagnostic.getLocation());
    case Verdict::Accepted:
      break;
  }
  return false;
}

}  // namespace cudals
