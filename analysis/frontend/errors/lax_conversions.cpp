#include "analysis/frontend/errors/lax_conversions.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Lexer.h>

#include "analysis/base/raw_text.h"
#include "analysis/frontend/errors/error_verdicts.h"

namespace cudals {

using namespace clang;

namespace {

/// How Clang's diagnostics number the kinds of cast.
enum class Cast : std::uint8_t { Const, Static, Reinterpret };

/// As in `(size_t)0` or `T()`, which were null pointers before C++11.
bool isZeroOfType(CharSourceRange range, QualType type, const Sema& sema) {
  const SourceManager& sources = sema.getSourceManager();
  range.setBegin(sources.getSpellingLoc(range.getBegin()));
  range.setEnd(sources.getSpellingLoc(range.getEnd()));
  const std::string text = Lexer::getSourceText(range, sources, sema.getLangOpts()).str();
  const auto joined = [](const std::string& words) { return llvm::join(tokensOf(words), ""); };
  const auto* substituted = type->getAs<SubstTemplateTypeParmType>();
  const std::string name = substituted != nullptr ? substituted->getReplacedParameter()->getNameAsString()
                                                  : joined(type.getAsString(sema.getPrintingPolicy()));
  return llvm::is_contained<std::string>({"(" + name + ")0", name + "(0)", name + "()", "static_cast<" + name + ">(0)"},
                                         joined(text));
}

bool meetsCastZero(const Diagnostic& diagnostic, QualType one, QualType other, const Sema& sema) {
  if (one->isPointerType()) std::swap(one, other);
  return one->isIntegerType() && other->isPointerType() &&
         llvm::any_of(diagnostic.getRanges(), [&](CharSourceRange range) { return isZeroOfType(range, one, sema); });
}

/// As from `int**` to `const int**`.
bool addsInnerQualifier(QualType from, QualType to) {
  if (!from->isPointerType() || !to->isPointerType()) return ASTContext::hasSameUnqualifiedType(from, to);
  from = from->getPointeeType();
  to = to->getPointeeType();
  return (from.getCVRQualifiers() & ~to.getCVRQualifiers()) == 0 && addsInnerQualifier(from, to);
}

/// Clang takes any two arrays of variable length for different types.
bool pointsAtSameRows(QualType from, QualType to, const ASTContext& context) {
  if (from->isArrayType()) from = context.getArrayDecayedType(from);
  return from->isPointerType() && to->isPointerType() && from->isVariablyModifiedType() &&
         to->isVariablyModifiedType() &&
         ASTContext::hasSameUnqualifiedType(context.getBaseElementType(from->getPointeeType()),
                                            context.getBaseElementType(to->getPointeeType()));
}

bool convertsInDeviceCode(QualType from, QualType to) {
  to = to.getNonReferenceType();
  if (to->isVoidPointerType()) return from->isFunctionType() || from->isFunctionPointerType();
  return to->isPointerType() && to->getPointeeType()->isPointerType() && addsInnerQualifier(from, to) &&
         !ASTContext::hasSameUnqualifiedType(from, to);
}

bool castsAnyway(Cast cast, QualType from, QualType to, bool isReadByHostCompiler) {
  if (cast == Cast::Reinterpret) return !isReadByHostCompiler && ASTContext::hasSameUnqualifiedType(from, to);
  if (cast != Cast::Static || isReadByHostCompiler) return false;
  return convertsInDeviceCode(from, to) || (from->isVoidPointerType() && to->isFunctionPointerType());
}

}  // namespace

bool isLaxConversion(const Diagnostic& diagnostic, const Sema& sema, bool isReadByHostCompiler) {
  SmallVector<QualType, 2> types;
  for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i) {
    if (diagnostic.getArgKind(i) == DiagnosticsEngine::ak_qualtype && argumentOf<void>(diagnostic, i) != nullptr)
      types.push_back(typeArgumentOf(diagnostic, i));
  }
  if (types.size() < 2) return false;
  const QualType first = types[0];
  const QualType second = types[1];
  switch (diagnostic.getID()) {
    case diag::err_init_conversion_failed:
    case diag::err_reference_bind_failed:
    case diag::err_typecheck_convert_incompatible:
    case diag::err_typecheck_convert_pointer_void_func:
    case diag::err_typecheck_convert_int_pointer:
    case diag::err_nested_pointer_qualifier_mismatch:
      return meetsCastZero(diagnostic, first, second, sema) || pointsAtSameRows(second, first, sema.getASTContext()) ||
             (!isReadByHostCompiler && convertsInDeviceCode(second, first));
    case diag::note_ovl_candidate_bad_conv:
      return !isReadByHostCompiler && convertsInDeviceCode(first, second);
    case diag::err_typecheck_comparison_of_pointer_integer:
    case diag::err_typecheck_cond_incompatible_operands:
    case diag::err_bad_static_cast_pointer_nonpointer:
      return meetsCastZero(diagnostic, first, second, sema);
    case diag::err_typecheck_comparison_of_distinct_pointers:
      return convertsInDeviceCode(first, second) || convertsInDeviceCode(second, first);
    case diag::err_bad_cxx_cast_generic:
      return castsAnyway(static_cast<Cast>(diagnostic.getRawArg(0)), first, second, isReadByHostCompiler);
    case diag::err_bad_cxx_cast_qualifiers_away:
      return static_cast<Cast>(diagnostic.getRawArg(0)) == Cast::Reinterpret && second->isFunctionPointerType();
    default:
      return false;
  }
}

}  // namespace cudals
