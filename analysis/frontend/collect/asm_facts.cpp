#include "analysis/frontend/collect/asm_facts.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

namespace {

std::optional<StringRef> stringOf(const Stmt* statement) {
  const auto* literal = dyn_cast_or_null<StringLiteral>(statement);
  return literal != nullptr && literal->isOrdinary() ? std::optional(literal->getString()) : std::nullopt;
}

}  // namespace

std::optional<AsmParts> asmPartsOf(const Stmt& statement) {
  if (const auto* plain = dyn_cast<GCCAsmStmt>(&statement)) {
    return AsmParts{plain->getAsmLoc(), stringOf(plain->getAsmStringExpr()).value_or("")};
  }
  const auto* loop = dyn_cast<DoStmt>(&statement);
  const auto* block = loop != nullptr ? dyn_cast<CompoundStmt>(loop->getBody()) : nullptr;
  if (block == nullptr || block->size() < 2 || !isa<CXXNullPtrLiteralExpr>(block->body_front())) return std::nullopt;
  const ArrayRef<Stmt*> items(block->body_begin(), block->size());
  const std::optional<StringRef> code = stringOf(items[1]);
  if (!code) return std::nullopt;
  AsmParts parts{loop->getDoLoc(), *code};
  for (std::size_t i = 2; i + 1 < items.size(); i += 2) {
    const std::optional<StringRef> constraint = stringOf(items[i]);
    const auto* operand = dyn_cast<Expr>(items[i + 1]);
    if (constraint && operand != nullptr) parts.operands.emplace_back(*constraint, operand);
  }
  return parts;
}

AsmStatement describeAsm(const AsmParts& parts, Circumstances when, const ASTContext& context) {
  AsmStatement statement{
      .spot = spotOf(parts.keyword), .code = parts.code.str(), .operandCount = parts.operands.size(), .when = when};
  for (const auto& [constraint, expression] : parts.operands) {
    QualType type = expression->getType();
    if (expression->isInstantiationDependent() || expression->containsErrors() || type->isIncompleteType()) continue;
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record != nullptr && !record->getVisibleConversionFunctions().empty()) continue;
    const std::string spelling = type.getUnqualifiedType().getAsString(context.getPrintingPolicy());
    if (type->isArrayType() || type->isFunctionType()) type = context.VoidPtrTy;
    statement.operands.push_back({.constraint = constraint.str(),
                                  .spot = spotOf(expression->IgnoreParens()->getSourceRange()),
                                  .type = spelling,
                                  .bytes = static_cast<std::uint64_t>(context.getTypeSizeInChars(type).getQuantity()),
                                  .isScalar = type->isScalarType(),
                                  .isFloating = type->isRealFloatingType(),
                                  .isConstant = constraint == "n" && expression->isEvaluatable(context)});
  }
  return statement;
}

}  // namespace cudals
