// Finds the branches that the threads of a block are sure to take differently, by trying out their conditions.
#include <clang/AST/ExprCXX.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/constants.h"
#include "analysis/frontend/ast/statements.h"
#include "analysis/frontend/flow/body_survey.h"
#include "analysis/frontend/flow/tree_flows.h"

namespace cudals {

using namespace clang;

namespace {

const ValueDecl* namedBy(const Expr* expression) {
  const auto* name = dyn_cast_or_null<DeclRefExpr>(expression != nullptr ? expression->IgnoreParens() : nullptr);
  return name != nullptr ? name->getDecl() : nullptr;
}

bool endsWithReturn(const Stmt& code) {
  const auto* block = dyn_cast<CompoundStmt>(&code);
  return isa_and_nonnull<ReturnStmt>(block != nullptr ? block->body_back() : &code);
}

class DivergenceFinder {
 public:
  explicit DivergenceFinder(const FunctionDecl& function) : function_(function), survey_(function) {
    eachStatement(function.getBody(), [&](const Stmt& each) { noteChange(each); });
  }

  std::vector<DivergentBranch> find() {
    eachStatement(function_.getBody(), [&](const Stmt& each) {
      if (const auto* branch = dyn_cast<IfStmt>(&each)) {
        tryOut(branch->getCond(), true, branch->getThen(), branch->getElse());
        tryOut(branch->getCond(), false, branch->getElse(), branch->getThen());
      } else if (const Expr* condition = loopConditionOf(each)) {
        tryOut(condition, true, isa<ForStmt>(each) ? cast<ForStmt>(each).getBody() : cast<WhileStmt>(each).getBody(),
               nullptr);
      }
    });
    return std::move(found_);
  }

 private:
  using Value = std::optional<std::int64_t>;

  void noteChange(const Stmt& statement) {
    if (const auto* binary = dyn_cast<BinaryOperator>(&statement); binary != nullptr && binary->isAssignmentOp()) {
      changed_.insert(namedBy(binary->getLHS()));
    } else if (const auto* unary = dyn_cast<UnaryOperator>(&statement);
               unary != nullptr && unary->isIncrementDecrementOp()) {
      changed_.insert(namedBy(unary->getSubExpr()));
    } else if (const auto* loop = dyn_cast<ForStmt>(&statement)) {
      noteCounters(loop->getInc());
    } else if (const auto* other = dyn_cast<WhileStmt>(&statement)) {
      noteCounters(other->getBody());
    }
  }

  /// A variable that a loop halves or doubles is tried with the value 1.
  void noteCounters(const Stmt* step) {
    eachStatement(step, [&](const Stmt& each) {
      const auto* change = dyn_cast<CompoundAssignOperator>(&each);
      if (change != nullptr &&
          llvm::is_contained({BO_ShrAssign, BO_ShlAssign, BO_DivAssign, BO_MulAssign}, change->getOpcode()))
        counters_.insert(namedBy(change->getLHS()));
    });
  }

  void tryOut(const Expr* condition, bool entersOn, const Stmt* code, const Stmt* alternative) {
    // Behind a return that some threads take, it is not known which are left.
    if (condition == nullptr || code == nullptr || someHaveReturned_) return;
    for (axis_ = 0; axis_ < 3; ++axis_) {
      bool someSkip = false;
      bool someEnter = false;
      usesThread_ = usesBlockSize_ = namesConstant_ = false;
      for (thread_ = 0; thread_ < blockSize; thread_ += thread_ < 32 ? 1 : 32) {
        const Value value = valueOf(*condition);
        (value && (*value != 0) != entersOn ? someSkip : someEnter) = true;
        if (!usesThread_) break;
        if (!someSkip || !someEnter) continue;
        found_.push_back({spotOf(condition->getSourceRange()), spotOf(code->getSourceRange()),
                          alternativeTo(*code, alternative), axis_, usesBlockSize_ ? 1 : thread_, namesConstant_});
        someHaveReturned_ = endsWithReturn(*code);
        return;
      }
    }
  }

  [[nodiscard]] Spot alternativeTo(const Stmt& code, const Stmt* written) const {
    if (endsWithReturn(code)) return spotOf({code.getEndLoc(), function_.getBody()->getEndLoc()});
    return written != nullptr ? spotOf(written->getSourceRange()) : Spot();
  }

  Value builtIn(const MemberExpr& member) {
    const auto* variable = dyn_cast_or_null<VarDecl>(namedBy(member.getBase()));
    if (variable == nullptr || memorySpace(*variable) != Memory::Builtin) return std::nullopt;
    const bool isOnAxis = member.getMemberDecl()->getName() == StringRef("xyz").substr(axis_, 1);
    if (variable->getName() == "threadIdx") {
      usesThread_ |= isOnAxis;
      return isOnAxis ? thread_ : 0;
    }
    // The first block is tried. A bound on its threads' global index says as little of its size as a named constant.
    namesConstant_ |= variable->getName() == "blockIdx";
    if (variable->getName() == "blockIdx") return 0;
    usesBlockSize_ |= isOnAxis && variable->getName() == "blockDim";
    return variable->getName() == "blockDim" ? Value(isOnAxis ? blockSize : 1) : std::nullopt;
  }

  Value combined(const BinaryOperator& binary) {
    const bool usedBlockSize = usesBlockSize_;
    const Value left = valueOf(*binary.getLHS());
    const Value right = valueOf(*binary.getRHS());
    if (binary.getOpcode() == BO_Mul && (left == 0 || right == 0)) usesBlockSize_ = usedBlockSize;
    if (binary.isLogicalOp()) {
      const bool decisive = binary.getOpcode() == BO_LOr;
      if ((left && (*left != 0) == decisive) || (right && (*right != 0) == decisive)) return decisive;
      return left && right ? Value(!decisive) : std::nullopt;
    }
    const bool isSmall = left && right && llvm::isUInt<31>(*left) && llvm::isUInt<31>(*right);
    return isSmall ? calculate(binary.getOpcode(), *left, *right) : std::nullopt;
  }

  Value valueOf(const Expr& expression) {
    const Expr& inner = *expression.IgnoreParenCasts();
    if (inner.isValueDependent() || !inner.getType()->isIntegralOrEnumerationType()) return std::nullopt;
    if (const auto* binary = dyn_cast<BinaryOperator>(&inner)) return combined(*binary);
    if (const auto* unary = dyn_cast<UnaryOperator>(&inner); unary != nullptr && unary->getOpcode() == UO_LNot) {
      const Value operand = valueOf(*unary->getSubExpr());
      return operand ? Value(*operand == 0) : operand;
    }
    if (const auto* member = dyn_cast<MemberExpr>(&inner)) return builtIn(*member);
    if (const auto* variable = dyn_cast_or_null<VarDecl>(namedBy(&inner))) {
      if (memorySpace(*variable) == Memory::Builtin) return 32;
      if (counters_.contains(variable)) return 1;
      if (variable->isLocalVarDecl() && !variable->isUsableInConstantExpressions(function_.getASTContext()))
        return valueOfLocal(*variable);
    }
    const auto [known, isNew] = constants_.try_emplace(&inner);
    if (isNew) known->second = integerValueOf(inner, function_.getASTContext());
    namesConstant_ |= known->second && (!isa<IntegerLiteral>(inner) || inner.getExprLoc().isMacroID());
    return known->second;
  }

  Value valueOfLocal(const VarDecl& variable) {
    // Its initialiser may name it.
    if (!variable.hasInit() || changed_.contains(&variable) || survey_.isExposed(&variable) || open_.size() > 8 ||
        !open_.insert(&variable).second)
      return std::nullopt;
    const Value value = valueOf(*variable.getInit());
    open_.erase(&variable);
    return value;
  }

  static constexpr std::int64_t blockSize = 1024;

  const FunctionDecl& function_;
  BodySurvey survey_;
  llvm::DenseSet<const Decl*> changed_;
  llvm::DenseSet<const Decl*> counters_;
  llvm::DenseSet<const Decl*> open_;
  llvm::DenseMap<const Expr*, Value> constants_;
  unsigned axis_ = 0;
  std::int64_t thread_ = 0;
  bool usesThread_ = false;
  bool usesBlockSize_ = false;
  bool namesConstant_ = false;
  bool someHaveReturned_ = false;
  std::vector<DivergentBranch> found_;
};

}  // namespace

std::vector<DivergentBranch> findDivergence(const FunctionDecl& definition) {
  return definition.getBody() != nullptr ? DivergenceFinder(definition).find() : std::vector<DivergentBranch>();
}

}  // namespace cudals
