#include "analysis/frontend/errors/lax_conversions.h"

#include <clang/Lex/Lexer.h>

#include "analysis/base/raw_text.h"
#include "analysis/frontend/ast/written_tokens.h"
#include "analysis/frontend/errors/diagnostic_arguments.h"

namespace cudals {

using namespace clang;

namespace {

/// How Clang's diagnostics number the kinds of cast.
enum class Cast : std::uint8_t { Const, Static, Reinterpret };

/// As in `(size_t)0` or `T()`, which were null pointers before C++11.
bool isZeroOfType(SourceRange written, QualType type, const Sema& sema) {
  const SourceManager& sources = sema.getSourceManager();
  const auto range = CharSourceRange::getTokenRange(sources.getSpellingLoc(written.getBegin()),
                                                    sources.getSpellingLoc(written.getEnd()));
  const std::string text = Lexer::getSourceText(range, sources, sema.getLangOpts()).str();
  const auto joined = [](const std::string& words) { return llvm::join(tokensOf(words), ""); };
  const auto* substituted = type->getAs<SubstTemplateTypeParmType>();
  const std::string name = substituted != nullptr ? substituted->getReplacedParameter()->getNameAsString()
                                                  : joined(type.getAsString(sema.getPrintingPolicy()));
  return llvm::is_contained<std::string>({"(" + name + ")0", name + "(0)", name + "()", "static_cast<" + name + ">(0)"},
                                         joined(text));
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

/// The first two types that the diagnostic names, or else `void`.
std::pair<QualType, QualType> typesOf(const Evidence& evidence) {
  SmallVector<QualType, 2> types = typeArgumentsOf(evidence.diagnostic);
  types.resize(2, evidence.context().VoidTy);
  return {types[0], types[1]};
}

bool isCast(const Evidence& evidence, Cast cast) { return static_cast<Cast>(evidence.diagnostic.getRawArg(0)) == cast; }

/// Turns a named cast into a call that converts anything.
Judgement forcedIf(bool applies, const Evidence& evidence) {
  return applies ? Judgement(replaced(evidence.diagnostic.getLocation(), "::__cudals_repair::force")) : std::nullopt;
}

}  // namespace

Judgement castZero(const Evidence& evidence) {
  auto [number, pointer] = typesOf(evidence);
  if (number->isPointerType()) std::swap(number, pointer);
  if (!number->isIntegerType() || !pointer->isPointerType()) return std::nullopt;
  for (const SourceRange range : evidence.ranges) {
    if (isZeroOfType(range, number, evidence.sema)) return passedTo("asNull", range);
  }
  return std::nullopt;
}

Judgement laxPointer(const Evidence& evidence) {
  const auto [to, from] = typesOf(evidence);
  return convertsInDeviceCode(from->isArrayType() ? evidence.context().getArrayDecayedType(from) : from, to)
             ? Judgement(madeLax(evidence.range(0)))
             : std::nullopt;
}

Judgement laxArgument(const Evidence& evidence) {
  const auto [from, to] = typesOf(evidence);
  return excusedIf(convertsInDeviceCode(from, to));
}

Judgement zeroOrderedWithPointer(const Evidence& evidence) {
  return madeLax(evidence.range(typesOf(evidence).first->isIntegerType() ? 0 : 1));
}

Judgement rowsOfVariableLength(const Evidence& evidence) {
  const auto [to, from] = typesOf(evidence);
  return pointsAtSameRows(from, to, evidence.context())
             ? Judgement(wrapped(evidence.range(0), "((void)(", "), nullptr)"))
             : std::nullopt;
}

Judgement laxCast(const Evidence& evidence) {
  const auto [from, to] = typesOf(evidence);
  if (isCast(evidence, Cast::Reinterpret)) return forcedIf(ASTContext::hasSameUnqualifiedType(from, to), evidence);
  return forcedIf(isCast(evidence, Cast::Static) &&
                      (convertsInDeviceCode(from, to) || (from->isVoidPointerType() && to->isFunctionPointerType())),
                  evidence);
}

Judgement constantDataAsFunction(const Evidence& evidence) {
  return forcedIf(isCast(evidence, Cast::Reinterpret) && typesOf(evidence).second->isFunctionPointerType(), evidence);
}

Judgement truncatedPointer(const Evidence& evidence) {
  if (isCast(evidence, Cast::Reinterpret)) return forcedIf(true, evidence);
  return passedTo("asNumber", evidence.range(1));
}

Judgement arithmeticOnVoid(const Evidence& evidence) {
  const WrittenToken operation = tokenAt(evidence.errorPlace, evidence.context());
  const bool isLax =
      operation.is(tok::plus, tok::minus, tok::plusequal, tok::minusequal) &&
      evidence.sema.getSourceManager().isBeforeInTranslationUnit(evidence.range(0).getBegin(), evidence.errorPlace);
  if (!isLax) return std::nullopt;
  return operation.is(tok::plus, tok::minus) ? madeLax(evidence.range(0)) : passedTo("asBytes", evidence.range(0));
}

Judgement falseAsPointer(const Evidence& evidence) {
  for (const SourceRange range : evidence.ranges) {
    if (range.getBegin() == range.getEnd() &&
        llvm::is_contained({"false", "'\\0'"}, tokenAt(range.getBegin(), evidence.context()).text))
      return madeLax(range);
  }
  return std::nullopt;
}

Judgement listForVariableLength(const Evidence& evidence) {
  // The error lies in the array's bound.
  WrittenToken token = tokenAt(evidence.errorPlace, evidence.context());
  while (!token.is(tok::l_brace, tok::semi, tok::eof)) token = tokenAfter(token, evidence.context());
  if (!token.is(tok::l_brace)) return Repair();
  // cells[n] = {a, b};  becomes  cells[n]; (void)(a, b);
  Repair repair = replaced(token.location, "; (void)(");
  if (const WrittenToken equals = tokenBefore(token, evidence.context()); equals.is(tok::equal))
    repair.push_back({equals.location, "", "", true});
  for (int depth = 1; depth != 0 && !token.is(tok::eof);) {
    token = tokenAfter(token, evidence.context());
    depth += static_cast<int>(token.is(tok::l_brace)) - static_cast<int>(token.is(tok::r_brace));
    // An empty list, and a comma at the end of one, need an operand.
    if (token.is(tok::r_brace) && tokenBefore(token, evidence.context()).is(tok::l_brace, tok::comma)) {
      repair.push_back({token.location, "0)", "", true});
    } else if (token.is(tok::l_brace, tok::r_brace)) {
      repair.push_back({token.location, token.is(tok::l_brace) ? "(" : ")", "", true});
    }
  }
  if (!tokenAfter(token, evidence.context()).is(tok::semi)) repair.clear();
  return forAnyType(repair);
}

}  // namespace cudals
