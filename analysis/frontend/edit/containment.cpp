#include "analysis/frontend/edit/containment.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/ast/statements.h"
#include "analysis/frontend/internals/late_body.h"

namespace cudals {

using namespace clang;

namespace {

constexpr unsigned mostAttempts = 64;

/// Takes statements out of a template's body, and puts them back when it ends.
class Gaps {
 public:
  Gaps(const FunctionDecl& pattern, ASTContext& context) : body_(pattern.getBody()), context_(context) {}
  ~Gaps() {
    for (const auto& [slot, statement] : llvm::reverse(taken_)) *slot = statement;
  }
  Gaps(const Gaps&) = delete;
  Gaps& operator=(const Gaps&) = delete;

  [[nodiscard]] std::size_t size() const { return taken_.size(); }

  /// Takes out the innermost statement around a place. Adds the starts of the further ones that go to `dependants`.
  void openAt(SourceLocation place, bool isForHost, std::vector<SourceLocation>& dependants) {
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
      openAt(use, isForHost, dependants);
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
  Gaps gaps(*pattern, compilation.context());
  for (unsigned attempt = 0; attempt != mostAttempts && compilation.hasLostBody(instantiation); ++attempt) {
    compilation.log().settle();
    const std::size_t before = gaps.size();
    std::vector<SourceLocation> dependants;
    for (const LoggedError& logged : errors) {
      const FunctionDecl* owner =
          logged.function != nullptr ? outermostFunction(*logged.function).getCanonicalDecl() : nullptr;
      if (owner == instantiation.getCanonicalDecl() && !logged.excuse) return;
      if (!logged.excuse || (owner != instantiation.getCanonicalDecl() && owner != pattern->getCanonicalDecl()))
        continue;
      const bool isForHost = logged.excuse == Recovery::LeaveToDevicePass;
      std::vector<SourceLocation> unreported;
      for (const SourceLocation place : logged.trail)
        gaps.openAt(place, isForHost, isForHost ? unreported : dependants);
    }
    if (gaps.size() == before) return;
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
