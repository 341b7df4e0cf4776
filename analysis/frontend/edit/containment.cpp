#include "analysis/frontend/edit/containment.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Sema/Lookup.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/statements.h"
#include "analysis/frontend/internals/late_body.h"

namespace cudals {

using namespace clang;

namespace {

constexpr unsigned mostAttempts = 64;

/// Changes a template's body for the sake of one instantiation, and changes it back when it ends.
class Stopgaps {
 public:
  Stopgaps(const FunctionDecl& pattern, ASTContext& context) : body_(pattern.getBody()), context_(context) {}
  ~Stopgaps() {
    for (const auto& [slot, statement] : llvm::reverse(taken_)) *slot = statement;
  }
  Stopgaps(const Stopgaps&) = delete;
  Stopgaps& operator=(const Stopgaps&) = delete;

  [[nodiscard]] std::size_t size() const { return taken_.size(); }

  /// Passes the expression that is written at `range` to a helper. Returns false if it cannot, or already has.
  bool passTo(StringRef helper, SourceRange range) {
    Stmt** slot = expressionAt(body_, range);
    if (slot == nullptr || llvm::is_contained(llvm::make_first_range(taken_), slot)) return false;
    const auto* helpers =
        context_.getTranslationUnitDecl()->lookup(&context_.Idents.get(repairNamespace)).find_first<NamespaceDecl>();
    const DeclarationNameInfo name(&context_.Idents.get(helper), range.getBegin());
    UnresolvedSet<2> overloads;
    for (NamedDecl* each : helpers->lookup(name.getName())) overloads.addDecl(each);
    Expr* callee =
        UnresolvedLookupExpr::Create(context_, nullptr, {}, name, /*RequiresADL=*/false, overloads.begin(),
                                     overloads.end(), /*KnownDependent=*/true, /*KnownInstantiationDependent=*/true);
    taken_.emplace_back(slot, *slot);
    *slot = CallExpr::Create(context_, callee, cast<Expr>(*slot), context_.DependentTy, VK_PRValue, range.getEnd(), {});
    return true;
  }

  /// Takes out the innermost statement around a place. Adds the starts of the further ones that go to `dependants`.
  void dropAt(SourceLocation place, bool isForHost, std::vector<SourceLocation>& dependants) {
    Slot slot;
    find(body_, place, /*deducesResult=*/false, isForHost, slot);
    if (slot.statement == nullptr || llvm::is_contained(llvm::make_first_range(taken_), slot.statement)) return;
    Stmt* statement = *slot.statement;
    taken_.emplace_back(slot.statement, statement);
    *slot.statement = standIn(*statement, slot.deducesResult);
    const auto* declarations = dyn_cast<DeclStmt>(statement);
    if (declarations == nullptr) return;
    for (const SourceLocation use : usesOf(*declarations, {std::next(slot.statement), slot.block->body_end()})) {
      const std::size_t before = size();
      dropAt(use, isForHost, dependants);
      if (size() != before) dependants.push_back(use);
    }
  }

 private:
  struct Slot {
    CompoundStmt* block = nullptr;
    Stmt** statement = nullptr;
    /// It lies in a lambda whose type of result is deduced.
    bool deducesResult = false;
  };

  [[nodiscard]] bool holds(const Stmt* statement, SourceLocation place) const {
    return statement != nullptr && statement->getSourceRange().isValid() && place.isValid() &&
           context_.getSourceManager().isPointWithin(place, statement->getBeginLoc(), statement->getEndLoc());
  }

  Stmt** expressionAt(Stmt* statement, SourceRange range) const {
    for (Stmt*& child : statement->children()) {
      if (!holds(child, range.getBegin())) continue;
      if (isa<Expr>(child) && child->getSourceRange() == range) return &child;
      if (Stmt** found = expressionAt(child, range)) return found;
    }
    return nullptr;
  }

  static bool returns(const Stmt& statement) {
    bool found = false;
    eachStatement(&statement, [&](const Stmt& each) { found |= isa<ReturnStmt>(each); });
    return found;
  }

  void find(Stmt* statement, SourceLocation place, bool deducesResult, bool isForHost, Slot& found) const {
    if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) deducesResult = !lambda->hasExplicitResultType();
    auto* block = dyn_cast<CompoundStmt>(statement);
    for (Stmt*& child : statement->children()) {
      if (!holds(child, place)) continue;
      // Without its `return`, the lambda would have another type of result, and so would mislead its callers.
      if (block != nullptr && (isForHost || !deducesResult || !returns(*child))) found = {block, &child, deducesResult};
      find(child, place, deducesResult, isForHost, found);
    }
  }

  /// On the host, nvcc's stand-in for a device lambda returns an `int`.
  [[nodiscard]] Stmt* standIn(const Stmt& statement, bool deducesResult) const {
    const SourceLocation place = statement.getBeginLoc();
    if (!deducesResult || !returns(statement)) return new (context_) NullStmt(place);
    return ReturnStmt::Create(
        context_, place,
        IntegerLiteral::Create(context_, context_.MakeIntValue(0, context_.IntTy), context_.IntTy, place), nullptr);
  }

  /// The places in `rest` that name a variable of the statement. Any statement could name a type or a binding.
  static std::vector<SourceLocation> usesOf(const DeclStmt& declarations, ArrayRef<Stmt*> rest) {
    struct Search : ConstDynamicRecursiveASTVisitor {
      const DeclStmt* declarations = nullptr;
      std::vector<SourceLocation> uses;
      bool VisitDeclRefExpr(const DeclRefExpr* name) override {
        if (llvm::is_contained(declarations->decls(), name->getDecl())) uses.push_back(name->getLocation());
        return true;
      }
    } search;
    search.declarations = &declarations;
    const bool declaresMore = llvm::any_of(declarations.decls(), [](const Decl* each) {
      return each->getKind() != Decl::Var && !isa<StaticAssertDecl>(each);
    });
    for (const Stmt* each : rest) {
      if (declaresMore) search.uses.push_back(each->getBeginLoc());
      search.TraverseStmt(each);
    }
    return search.uses;
  }

  Stmt* body_;
  ASTContext& context_;
  std::vector<std::pair<Stmt**, Stmt*>> taken_;
};

}  // namespace

void instantiateAroundExcusedErrors(const FunctionDecl& instantiation, Compilation& compilation) {
  const FunctionDecl* pattern = instantiation.getTemplateInstantiationPattern();
  if (pattern == nullptr || pattern->getBody() == nullptr || !hasDeferredBody(instantiation)) return;
  std::vector<LoggedError>& errors = compilation.log().errors();
  Stopgaps stopgaps(*pattern, compilation.context());
  const auto liesIn = [](const LoggedError& logged, const FunctionDecl& function) {
    return logged.function != nullptr && declaresSameEntity(&outermostFunction(*logged.function), &function);
  };
  // Returns whether the error has been dealt with.
  const auto repair = [&](LoggedError& logged) {
    if (!logged.isRepairableInTree() || !liesIn(logged, instantiation)) return false;
    const Repair patches = std::exchange(logged.repair, {});
    bool isMade = false;
    for (std::size_t i = 0; i + 1 < patches.size() && logged.trail.size() == 1; ++i) {
      if (!patches[i].helper.empty())
        isMade |= stopgaps.passTo(patches[i].helper, {patches[i].anchor, patches[i + 1].anchor});
    }
    return isMade;
  };
  for (unsigned attempt = 0; attempt != mostAttempts; ++attempt) {
    compilation.log().settle();
    const std::size_t before = stopgaps.size();
    std::vector<LoggedError> unrepaired;
    for (LoggedError& logged : errors) {
      if (!repair(logged)) unrepaired.push_back(std::move(logged));
    }
    errors = std::move(unrepaired);
    const auto isTrue = [&](const LoggedError& logged) { return !logged.excuse && liesIn(logged, instantiation); };
    // With a true error to show, what remains unread can wait until that is mended.
    if (stopgaps.size() == before && (llvm::any_of(errors, isTrue) || !compilation.hasLostBody(instantiation))) return;
    // The next attempt finds the true errors of the body again.
    std::erase_if(errors, [&](const LoggedError& logged) {
      return isTrue(logged) && logged.cause == ErrorCause::DeferredInstantiation;
    });
    std::vector<SourceLocation> dependants;
    for (const LoggedError& logged : errors) {
      if (!logged.excuse || (!liesIn(logged, instantiation) && !liesIn(logged, *pattern))) continue;
      const bool isForHost = logged.excuse == Recovery::LeaveToDevicePass;
      std::vector<SourceLocation> unreported;
      for (const SourceLocation place : logged.trail)
        stopgaps.dropAt(place, isForHost, isForHost ? unreported : dependants);
    }
    if (stopgaps.size() == before) return;
    for (const SourceLocation place : dependants) {
      errors.push_back({.error = {.spot = spotOf(place), .message = "it uses what an unread statement declares"},
                        .cause = ErrorCause::DeferredInstantiation,
                        .function = &instantiation,
                        .trail = {place},
                        .excuse = Recovery::Mend});
    }
    auto& function = const_cast<FunctionDecl&>(instantiation);
    removeBody(function);
    compilation.sema().InstantiateFunctionDefinition(function.getPointOfInstantiation(), &function);
  }
}

}  // namespace cudals
