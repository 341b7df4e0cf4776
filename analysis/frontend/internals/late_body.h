// Gives a function that Clang has parsed another body.
#pragma once

#include <clang/AST/DeclCXX.h>
#include <clang/Parse/Parser.h>

namespace cudals {

void removeBody(clang::FunctionDecl& function);

/// Replaces the function's body with the one that the tokens spell.
void parseLate(clang::Parser& parser, clang::FunctionDecl& function, llvm::ArrayRef<clang::Token> tokens);

/// When it ends, the function has the body again that it had at the start.
class KeptBody {
 public:
  explicit KeptBody(clang::FunctionDecl& function);
  ~KeptBody();
  KeptBody(const KeptBody&) = delete;
  KeptBody& operator=(const KeptBody&) = delete;

 private:
  struct Parameter {
    clang::Decl* next = nullptr;
    bool isReferenced = false;
  };

  clang::FunctionDecl& function_;
  clang::Stmt* body_;
  clang::Decl* firstLocal_;
  clang::Decl* lastLocal_;
  llvm::SmallVector<Parameter> parameters_;
  llvm::MutableArrayRef<clang::CXXCtorInitializer*> initializers_;
};

}  // namespace cudals
