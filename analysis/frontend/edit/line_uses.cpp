#include "analysis/frontend/edit/line_uses.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>

namespace cudals {

using namespace clang;

namespace {

bool mayBeConstexpr(const NamedDecl* callee) {
  const FunctionDecl* function = callee->getUnderlyingDecl()->getAsFunction();
  return function == nullptr || function->isConstexpr();
}

/// Sorts the numbers that macros have made by whether they are just arguments of calls that are never constant.
class NumberSearch : public ConstDynamicRecursiveASTVisitor {
 public:
  explicit NumberSearch(const SourceManager& sources) : sources_(sources) {}

  bool VisitCallExpr(const CallExpr* call) override {
    const auto* overloads = dyn_cast<OverloadExpr>(call->getCallee()->IgnoreParenImpCasts());
    const bool isRun = overloads != nullptr
                           ? llvm::none_of(overloads->decls(), mayBeConstexpr)
                           : call->getDirectCallee() != nullptr && !mayBeConstexpr(call->getDirectCallee());
    if (isRun) addArguments({call->getArgs(), call->getNumArgs()});
    return true;
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr* construction) override {
    if (!mayBeConstexpr(construction->getConstructor()))
      addArguments({construction->getArgs(), construction->getNumArgs()});
    return true;
  }
  bool VisitIntegerLiteral(const IntegerLiteral* number) override {
    SourceLocation place = number->getLocation();
    while (sources_.isMacroArgExpansion(place)) place = sources_.getImmediateSpellingLoc(place);
    if (place.isMacroID())
      (arguments_.contains(number) ? passed : usedOtherwise)
          .insert(sources_.getImmediateExpansionRange(place).getBegin());
    return true;
  }

  /// The places of the macros' names.
  llvm::DenseSet<SourceLocation> passed;
  llvm::DenseSet<SourceLocation> usedOtherwise;

 private:
  void addArguments(ArrayRef<const Expr*> arguments) {
    for (const Expr* each : arguments) arguments_.insert(each->IgnoreImplicit()->IgnoreParenCasts());
  }

  const SourceManager& sources_;
  llvm::DenseSet<const Expr*> arguments_;
};

}  // namespace

bool LineUses::matterBehind(const SourceFile& file, std::size_t offset) {
  const SourceManager& sources = compilation_.sources();
  const auto mayMatter = [&](SourceLocation use) {
    if (harmless_.contains(use)) return false;
    const std::optional<Position> position = compilation_.map().positionOf(sources.getExpansionLoc(use));
    return position && position->file == &file && position->offset >= offset;
  };
  const std::vector<SourceLocation>& uses = compilation_.positionMacros().lines;
  if (llvm::none_of(uses, mayMatter)) return false;
  NumberSearch search(sources);
  for (const Decl* declaration : collector_.topLevelDeclarations()) {
    if (compilation_.map().fileOf(sources.getFileID(sources.getExpansionLoc(declaration->getLocation()))) == &file)
      search.TraverseDecl(declaration);
  }
  for (const SourceLocation use : search.passed) {
    if (!search.usedOtherwise.contains(use)) harmless_.insert(use);
  }
  return llvm::any_of(uses, mayMatter);
}

}  // namespace cudals
