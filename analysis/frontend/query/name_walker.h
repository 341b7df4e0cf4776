#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Sema/HeuristicResolver.h>

#include "analysis/model/outline.h"

namespace cudals {

/// Visits each name that is written in a declaration, with what it declares or refers to.
class NameWalker : public clang::ConstDynamicRecursiveASTVisitor {
 public:
  struct Name {
    clang::SourceLocation location;
    const clang::NamedDecl* named = nullptr;
    Role role = Role::Reference;
    /// The function, lambda, class or namespace that it stands in.
    const clang::NamedDecl* within = nullptr;
    /// False in an operand of `sizeof` or `decltype`.
    bool isEvaluated = true;
  };

  /// With a valid `token`, it enters only the declarations around that.
  NameWalker(clang::ASTContext& context, clang::SourceLocation token)
      : resolver_(context), sources_(context.getSourceManager()), token_(token) {}

  bool TraverseDecl(const clang::Decl* declaration) override;
  bool TraverseLambdaExpr(const clang::LambdaExpr* lambda) override;
  bool TraverseConstructorInitializer(const clang::CXXCtorInitializer* initializer) override;
  bool TraverseNestedNameSpecifierLoc(clang::NestedNameSpecifierLoc qualifier) override;
  bool VisitCallExpr(const clang::CallExpr* call) override;
  bool VisitDeclRefExpr(const clang::DeclRefExpr* reference) override;
  bool VisitMemberExpr(const clang::MemberExpr* member) override;
  bool VisitCXXConstructExpr(const clang::CXXConstructExpr* construction) override;
  bool VisitOverloadExpr(const clang::OverloadExpr* name) override;
  bool VisitCXXDependentScopeMemberExpr(const clang::CXXDependentScopeMemberExpr* member) override;
  bool VisitDependentScopeDeclRefExpr(const clang::DependentScopeDeclRefExpr* name) override;
  bool VisitDesignatedInitExpr(const clang::DesignatedInitExpr* initializer) override;
  bool VisitUsingDecl(const clang::UsingDecl* declaration) override;
  bool VisitUsingDirectiveDecl(const clang::UsingDirectiveDecl* directive) override;
  bool VisitTypeLoc(clang::TypeLoc type) override;

 protected:
  /// Returns whether to go on.
  virtual bool visit(const Name& name) = 0;

 private:
  [[nodiscard]] bool holdsToken(const clang::Decl& declaration) const;
  [[nodiscard]] Role roleOf(const clang::Expr* name) const { return name == callee_ ? calleeRole_ : Role::Reference; }
  bool offer(clang::SourceLocation location, const clang::NamedDecl* named, Role role, bool isEvaluated = true);

  /// In a template, each of the declarations that a name may turn out to mean.
  bool offerAll(clang::SourceLocation location, llvm::ArrayRef<const clang::NamedDecl*> candidates, Role role);

  clang::HeuristicResolver resolver_;
  const clang::SourceManager& sources_;
  clang::SourceLocation token_;
  const clang::NamedDecl* within_ = nullptr;
  const clang::Expr* callee_ = nullptr;
  Role calleeRole_ = Role::Call;
};

NameKind kindOf(const clang::NamedDecl& named);
Side sideOf(const clang::NamedDecl& named);

}  // namespace cudals
