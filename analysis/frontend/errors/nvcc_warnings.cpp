#include "analysis/frontend/errors/nvcc_warnings.h"

#include <array>

#include <clang/Basic/DiagnosticSema.h>

#include "analysis/project/warning_numbers.h"

namespace cudals {

using namespace clang;

namespace {

struct Entry {
  unsigned id = 0;
  /// The number of nvcc's warning. Without one, nvcc or the host compiler gives an error.
  std::optional<unsigned> number;
  /// A warning about style is not worth a squiggle, unless the build makes an error of it.
  bool isMinor = false;
};

constexpr auto entries = std::to_array<Entry>({
    {diag::compat_pre_cxx20_implicit_typename},
    {diag::ext_return_has_expr},
    {diag::warn_return_missing_expr},
    {diag::ext_increment_bool},
    {diag::ext_typecheck_addrof_temporary},
    {diag::ext_designated_init_reordered},
    {diag::ext_init_list_constant_narrowing},
    {diag::ext_in_class_initializer_float_type_cxx11},
    {diag::ext_explicit_specialization_storage_class},
    {diag::ext_init_list_type_narrowing, warning::narrowing},
    {diag::ext_init_list_variable_narrowing, warning::narrowing},
    {diag::warn_declspec_attribute_ignored, warning::attributeWithoutEntity},
    {diag::warn_unused_variable, warning::unusedVariable, true},
    {diag::warn_unused_but_set_variable, warning::setButUnused, true},
    {diag::warn_deprecated, warning::deprecated, true},
    {diag::warn_deprecated_message, warning::deprecatedWithMessage, true},
});

bool isPromoted(unsigned number, const WarningSettings& warnings) {
  const auto chosen = warnings.byNumber.find(number);
  return chosen != warnings.byNumber.end() && chosen->second != WarningAction::Warn
             ? chosen->second == WarningAction::Error
             : warnings.allAreErrors;
}

}  // namespace

void enableWarningsOfNvcc(DiagnosticsEngine& engine, const BuildSettings& settings) {
  for (const Entry& entry : entries) {
    if (!entry.isMinor || isPromoted(entry.number.value_or(0), settings.warnings))
      engine.setSeverity(entry.id, diag::Severity::Warning, {});
  }
}

bool isSaidByNvcc(const Diagnostic& diagnostic, DiagnosticsEngine::Level level, const Sema& sema,
                  CompilerError& error) {
  const auto* entry = llvm::find_if(entries, [&](const Entry& each) { return each.id == diagnostic.getID(); });
  if (entry == entries.end() || sema.getLangOpts().OpenCL) {
    // A pragma meant for the host compiler may have turned on one of Clang's warnings.
    return level >= DiagnosticsEngine::Error &&
           !diagnostic.getDiags()->getDiagnosticIDs()->isWarningOrExtension(diagnostic.getID());
  }
  error.warningNumber = entry->number;
  error.onlyIfPromoted = entry->isMinor;
  return !entry->number ||
         (sema.CodeSynthesisContexts.empty() && !sema.getSourceManager().isInSystemHeader(diagnostic.getLocation()));
}

}  // namespace cudals
