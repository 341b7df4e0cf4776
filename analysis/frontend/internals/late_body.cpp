#include "analysis/frontend/internals/late_body.h"

#include <clang/Parse/RAIIObjectsForParser.h>

namespace cudals {

using namespace clang;

namespace {

/// Clang can remove one declaration from a scope, but only from its lookup tables too, which a function has none of.
struct MemberAccess : DeclContext {
  static Decl*& first(DeclContext& scope) { return scope.*(&MemberAccess::FirstDecl); }
  static Decl*& last(DeclContext& scope) { return scope.*(&MemberAccess::LastDecl); }
};

struct ChainAccess : Decl {
  static void link(Decl& declaration, Decl* next) {
    (declaration.*(&ChainAccess::NextInContextAndBits)).setPointer(next);
  }
};

}  // namespace

void removeBody(FunctionDecl& function) {
  for (ParmVarDecl* parameter : function.parameters()) {
    ChainAccess::link(*parameter, nullptr);
    parameter->setReferenced(false);
  }
  MemberAccess::first(function) = MemberAccess::last(function) = nullptr;
  function.setBody(nullptr);
  function.setWillHaveBody(false);
  if (auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) constructor->setNumCtorInitializers(0);
}

void parseLate(Parser& parser, FunctionDecl& function, ArrayRef<Token> tokens) {
  Sema& sema = parser.getActions();
  removeBody(function);
  function.setLateTemplateParsed(true);
  LateParsedTemplate late{CachedTokens(tokens), &function, sema.getCurFPFeatures()};
  if (FunctionTemplateDecl* pattern = function.getDescribedFunctionTemplate()) late.D = pattern;
  const ParenBraceBracketBalancer balancer(parser);
  sema.LateTemplateParser(sema.OpaqueParser, late);
}

KeptBody::KeptBody(FunctionDecl& function)
    : function_(function),
      body_(function.getBody()),
      firstLocal_(MemberAccess::first(function)),
      lastLocal_(MemberAccess::last(function)) {
  for (ParmVarDecl* parameter : function.parameters())
    parameters_.push_back({parameter->getNextDeclInContext(), parameter->isThisDeclarationReferenced()});
  if (auto* constructor = dyn_cast<CXXConstructorDecl>(&function))
    initializers_ = {constructor->init_begin(), constructor->init_end()};
}

KeptBody::~KeptBody() {
  for (const auto& [parameter, kept] : llvm::zip(function_.parameters(), parameters_)) {
    ChainAccess::link(*parameter, kept.next);
    parameter->setReferenced(kept.isReferenced);
  }
  MemberAccess::first(function_) = firstLocal_;
  MemberAccess::last(function_) = lastLocal_;
  function_.setBody(body_);
  function_.setLateTemplateParsed(false);
  if (auto* constructor = dyn_cast<CXXConstructorDecl>(&function_)) {
    constructor->setNumCtorInitializers(initializers_.size());
    constructor->setCtorInitializers(initializers_.data());
  }
}

}  // namespace cudals
