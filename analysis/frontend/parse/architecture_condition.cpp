#include "analysis/frontend/parse/architecture_condition.h"

#include <clang/Basic/OperatorPrecedence.h>

#include "analysis/frontend/ast/constants.h"

namespace cudals {

using namespace clang;

/// Knows the operators that tests of the architecture are written with.
class ArchitectureCondition::Evaluation {
 public:
  using Value = std::optional<std::int64_t>;

  Evaluation(const ArchitectureCondition& condition, unsigned architecture)
      : condition_(condition), architecture_(architecture) {}

  Value whole() {
    const Value value = expression(prec::LogicalOr);
    return next().is(tok::eod) ? value : std::nullopt;
  }

 private:
  [[nodiscard]] const Token& next() const {
    return condition_.tokens_[std::min(place_, condition_.tokens_.size() - 1)];
  }

  bool take(tok::TokenKind kind) {
    const bool matches = next().is(kind);
    place_ += matches ? 1 : 0;
    return matches;
  }

  Value expression(int weakest) {
    Value left = operand();
    while (left) {
      const tok::TokenKind kind = next().getKind();
      const prec::Level level = getBinOpPrecedence(kind, /*GreaterThanIsOperator=*/true, /*CPlusPlus11=*/true);
      if (level < weakest) break;
      ++place_;
      const Value right = expression(level + 1);
      left = right ? combined(kind, *left, *right) : std::nullopt;
    }
    return left;
  }

  static Value combined(tok::TokenKind kind, std::int64_t left, std::int64_t right) {
    if (kind == tok::ampamp) return left != 0 && right != 0;
    if (kind == tok::pipepipe) return left != 0 || right != 0;
    constexpr auto operations =
        std::to_array<std::pair<tok::TokenKind, BinaryOperatorKind>>({{tok::plus, BO_Add},
                                                                      {tok::minus, BO_Sub},
                                                                      {tok::star, BO_Mul},
                                                                      {tok::slash, BO_Div},
                                                                      {tok::percent, BO_Rem},
                                                                      {tok::less, BO_LT},
                                                                      {tok::lessequal, BO_LE},
                                                                      {tok::greater, BO_GT},
                                                                      {tok::greaterequal, BO_GE},
                                                                      {tok::equalequal, BO_EQ},
                                                                      {tok::exclaimequal, BO_NE}});
    const auto* known = llvm::find_if(operations, [&](const auto& each) { return each.first == kind; });
    return known != operations.end() && llvm::isUInt<31>(left) && llvm::isUInt<31>(right)
               ? calculate(known->second, left, right)
               : std::nullopt;
  }

  Value operand() {
    if (take(tok::exclaim)) {
      const Value value = operand();
      return value ? Value(*value == 0) : value;
    }
    if (take(tok::l_paren)) {
      const Value value = expression(prec::LogicalOr);
      return take(tok::r_paren) ? value : std::nullopt;
    }
    const Token& token = next();
    if (llvm::is_contained(condition_.architectures_, place_++)) return architecture_;
    if (token.is(tok::numeric_constant)) {
      std::int64_t number = 0;
      const std::string digits = condition_.preprocessor_.getSpelling(token);
      return StringRef(digits).rtrim("uUlL").getAsInteger(0, number) ? std::nullopt : Value(number);
    }
    if (token.isLiteral() || token.getIdentifierInfo() == nullptr) return std::nullopt;
    return token.getIdentifierInfo()->isStr("defined") ? defined() : token.is(tok::kw_true);
  }

  Value defined() {
    const bool hasParentheses = take(tok::l_paren);
    const IdentifierInfo* name = next().isLiteral() ? nullptr : next().getIdentifierInfo();
    ++place_;
    if (name == nullptr || (hasParentheses && !take(tok::r_paren))) return std::nullopt;
    return name->getName() == architectureMacro ? architecture_ != 0 : name->hasMacroDefinition();
  }

  const ArchitectureCondition& condition_;
  unsigned architecture_;
  std::size_t place_ = 0;
};

ArchitectureCondition::ArchitectureCondition(const Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

void ArchitectureCondition::clear() {
  tokens_.clear();
  architectures_.clear();
  isSpoilt_ = false;
}

std::optional<bool> ArchitectureCondition::holdsFor(unsigned architecture) const {
  if (isSpoilt_ || tokens_.empty() || tokens_.back().isNot(tok::eod)) return std::nullopt;
  const std::optional<std::int64_t> value = Evaluation(*this, architecture).whole();
  return value ? std::optional(*value != 0) : std::nullopt;
}

}  // namespace cudals
