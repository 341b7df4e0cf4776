// Finds what the cursor is on.
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>

#include "analysis/frontend/annotations.h"
#include "analysis/frontend/tree_inspector.h"

namespace cudals {

using namespace clang;

namespace {

class SubjectFinder : public ConstDynamicRecursiveASTVisitor {
 public:
  SubjectFinder(SourceLocation token, const SourceManager& sources) : token_(token), sources_(sources) {}

  bool TraverseDecl(const Decl* declaration) override {
    if (declaration == nullptr) return true;
    const auto* function = dyn_cast<FunctionDecl>(declaration);
    // Bodies that were parsed again lie in other buffers, which only Clang's order of locations bridges.
    if (isa<NamespaceDecl, FunctionDecl, TagDecl>(declaration) && !holdsToken(*declaration)) return true;
    const llvm::SaveAndRestore around(within_, function != nullptr ? function : within_);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool TraverseLambdaExpr(const LambdaExpr* lambda) override {
    if (!offer(lambda->getBeginLoc(), lambda->getCallOperator(), /*isUse=*/false)) return false;
    const llvm::SaveAndRestore<const FunctionDecl*> around(within_, lambda->getCallOperator());
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
  }

  bool VisitValueDecl(const ValueDecl* declaration) override {
    if (isa<CXXDestructorDecl>(declaration) &&
        !offer(declaration->getLocation().getLocWithOffset(1), declaration, false))
      return false;
    return offer(declaration->getLocation(), declaration, /*isUse=*/false);
  }
  bool VisitDeclRefExpr(const DeclRefExpr* reference) override {
    return offer(reference->getLocation(), reference->getDecl(),
                 /*isUse=*/reference->isNonOdrUse() != NOUR_Unevaluated);
  }
  bool VisitMemberExpr(const MemberExpr* member) override {
    return offer(member->getMemberLoc(), member->getMemberDecl());
  }
  bool VisitCXXTemporaryObjectExpr(const CXXTemporaryObjectExpr* object) override {
    return offer(object->getLocation(), object->getConstructor());
  }
  bool VisitCXXFunctionalCastExpr(const CXXFunctionalCastExpr* conversion) override {
    const auto* construction = dyn_cast<CXXConstructExpr>(conversion->getSubExpr()->IgnoreImplicit());
    return construction == nullptr || offer(conversion->getBeginLoc(), construction->getConstructor());
  }
  bool VisitCXXOperatorCallExpr(const CXXOperatorCallExpr* call) override {
    return offer(call->getOperatorLoc(), call->getDirectCallee());
  }
  bool VisitOverloadExpr(const OverloadExpr* name) override {
    return name->getNumDecls() == 0 ||
           offer(name->getNameLoc(), (*name->decls_begin())->getUnderlyingDecl()->getAsFunction());
  }

  struct Match {
    const ValueDecl* declaration = nullptr;
    const FunctionDecl* within = nullptr;
    bool isUse = false;
  };
  [[nodiscard]] const Match& match() const { return match_; }

 private:
  [[nodiscard]] bool holdsToken(const Decl& declaration) const {
    SourceRange range = declaration.getSourceRange();
    if (const Stmt* body = declaration.getBody()) range.setEnd(body->getEndLoc());
    return range.isValid() && !sources_.isBeforeInTranslationUnit(token_, sources_.getExpansionLoc(range.getBegin())) &&
           !sources_.isBeforeInTranslationUnit(sources_.getExpansionRange(range.getEnd()).getEnd(), token_);
  }

  /// Returns whether to search on.
  bool offer(SourceLocation location, const ValueDecl* declaration, bool isUse = true) {
    if (declaration == nullptr || location.isInvalid() || sources_.getSpellingLoc(location) != token_) return true;
    match_ = {declaration, within_, isUse};
    return false;
  }

  SourceLocation token_;
  const SourceManager& sources_;
  const FunctionDecl* within_ = nullptr;
  Match match_;
};

void print(const ValueDecl& declaration, Subject& subject) {
  PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  policy.TerseOutput = policy.PolishForDeclaration = true;
  policy.SuppressInitializers = !isa<FunctionDecl>(declaration);
  llvm::raw_string_ostream out(subject.declaration);
  if (const TemplateDecl* pattern = declaration.getDescribedTemplate()) {
    pattern->getTemplateParameters()->print(out, declaration.getASTContext(), policy);
  }
  subject.specifierOffset = subject.declaration.size();
  std::string rest;
  llvm::raw_string_ostream restOut(rest);
  declaration.print(restOut, policy);
  // An instantiation is printed as if it were an explicit specialisation.
  StringRef text = rest;
  text.consume_front("template<> ");
  out << text;
}

}  // namespace

std::optional<Subject> findSubject(SourceLocation token, Compilation& compilation, Collector& collector) {
  const SourceManager& sources = compilation.sources();
  SubjectFinder finder(token, sources);
  for (const Decl* declaration : collector.topLevelDeclarations()) {
    if (!finder.TraverseDecl(declaration)) break;
  }
  const auto& [declaration, within, isUse] = finder.match();
  if (declaration == nullptr) return std::nullopt;

  Subject subject{.isUse = isUse};
  print(*declaration, subject);
  if (within != nullptr) subject.within = collector.idOf(*within);
  if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
    subject.function = collector.idOf(*function);
  } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
    subject.isLocal = !variable->hasGlobalStorage() && memorySpace(*variable) == Memory::Host;
    if (!subject.isLocal) subject.variable = collector.idOf(*variable);
    if (const CXXRecordDecl* closure = variable->getType().getNonReferenceType()->getAsCXXRecordDecl();
        closure != nullptr && closure->isLambda()) {
      subject.function = collector.idOf(*closure->getLambdaCallOperator());
    }
  } else {
    subject.isMember = isa<FieldDecl>(declaration);
    subject.isLocal = isa<BindingDecl>(declaration) && within != nullptr;
  }
  return subject;
}

}  // namespace cudals
