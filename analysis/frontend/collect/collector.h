#pragma once

#include <functional>
#include <vector>

#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/DenseMap.h>

#include "analysis/facts/program.h"
#include "analysis/frontend/parse/compilation.h"

namespace cudals {

/// Takes the facts of functions and variables from the syntax tree, as they are asked for.
class Collector {
 public:
  /// Finds the user's declarations.
  explicit Collector(Compilation& compilation);

  /// Brings a function's facts up to date.
  void collect(FunctionId id);
  /// To be called when a function gets another body.
  void bodyChanged(const clang::FunctionDecl& function);

  /// `watcher` is told of each call of `bodyChanged`.
  void watchBodies(std::function<void(const clang::FunctionDecl&)> watcher) { bodyWatcher_ = std::move(watcher); }
  /// Whether a constructor is empty may not have been known before its template's body was parsed.
  void describeVariablesAgain();

  FunctionId idOf(const clang::FunctionDecl& function);
  VariableId idOf(const clang::VarDecl& variable);
  /// A function, or the variable whose initialiser the id stands for.
  [[nodiscard]] const clang::DeclaratorDecl& declarationOf(FunctionId id) const { return *functionDeclarations_[id]; }
  [[nodiscard]] const clang::FunctionDecl* functionOf(FunctionId id) const {
    return llvm::dyn_cast<clang::FunctionDecl>(functionDeclarations_[id]);
  }
  [[nodiscard]] const clang::VarDecl& variableOf(VariableId id) const { return *variableDeclarations_[id]; }

  /// The user's, apart from those in the precompiled prefix.
  [[nodiscard]] llvm::ArrayRef<const clang::Decl*> topLevelDeclarations() const { return topLevel_; }
  [[nodiscard]] Program& program() { return program_; }
  [[nodiscard]] bool isDevicePass() const { return isDevicePass_; }
  /// 0 when the host compiler is not GCC.
  [[nodiscard]] unsigned gccVersion() const { return gccVersion_; }

 private:
  void addDeclared(const clang::Decl& declaration);
  void addDeclaredVariable(const clang::VarDecl& variable);
  void declare(FunctionId id);
  void describe(const clang::FunctionDecl& declaration, Function& function);

  Compilation& compilation_;
  bool isDevicePass_;
  unsigned gccVersion_ = 0;
  std::size_t describedVariables_ = 0;
  Program program_;
  llvm::DenseMap<const clang::Decl*, FunctionId> functionIds_;
  llvm::DenseMap<const clang::Decl*, VariableId> variableIds_;
  llvm::DenseSet<FunctionId> declared_;
  std::function<void(const clang::FunctionDecl&)> bodyWatcher_;
  std::vector<const clang::Decl*> topLevel_;
  std::vector<const clang::DeclaratorDecl*> functionDeclarations_;
  std::vector<const clang::VarDecl*> variableDeclarations_;
};

/// Records the calls, uses and constructs in a function's body, or in a variable's initialiser.
void collectBody(const clang::FunctionDecl& definition, Function& function, Collector& collector);
void collectInitializer(const clang::VarDecl& variable, Function& function, Collector& collector);

/// Records what nvcc restricts in a function's signature.
void collectSignature(const clang::FunctionDecl& declaration, Function& function, Collector& collector);
void collectIgnoredAnnotations(const clang::Decl& declaration, std::vector<Construct>& constructs);
void collectLambda(const clang::LambdaExpr& lambda, std::vector<Construct>& constructs);
/// Whether the body has no statement that does anything.
bool hasEmptyBody(const clang::FunctionDecl& function);
Variable describeVariable(const clang::VarDecl& variable, bool devicePass);

}  // namespace cudals
