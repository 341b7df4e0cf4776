#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/DenseSet.h>

namespace cudals {

/// What has to be known of a whole body before its flow is followed.
class BodySurvey {
 public:
  explicit BodySurvey(const clang::FunctionDecl& definition);

  /// Whether code that does not name the local could change it.
  [[nodiscard]] bool isExposed(const clang::Decl* local) const { return exposed_.contains(local); }
  /// Whether a launch's size depends on it.
  [[nodiscard]] bool isSize(const clang::Decl* variable) const { return sizes_.contains(variable); }
  /// Whether it is under a branch, or behind a `return` that is. Loops and checks for errors do not count.
  [[nodiscard]] bool isConditional(const clang::Stmt& statement) const { return conditional_.contains(&statement); }
  /// Whether it is under a branch on a plain `bool`, which the caller may have set to skip it.
  [[nodiscard]] bool isUnderFlag(const clang::Stmt& statement) const { return underFlag_.contains(&statement); }
  /// Whether a condition on the way to the launch tests something that its sizes are made of.
  [[nodiscard]] bool isGuarded(const clang::Stmt& launch) const { return guarded_.contains(&launch); }

 private:
  /// Variables, and the places where macros spell numbers.
  using Ingredients = llvm::DenseSet<const void*>;

  void walk(const clang::Stmt* statement);
  void addIngredients(const clang::Stmt* statement, Ingredients& found) const;
  void noteLaunch(const clang::Stmt& launch, const clang::Stmt* configuration);
  void noteHarmlessUses(const clang::Stmt& statement);
  void markHarmless(const clang::Expr& object);

  llvm::DenseSet<const clang::Decl*> exposed_;
  const clang::SourceManager& sources_;
  Ingredients sizes_;
  /// The branches and loops around the place of the walk, and the earlier ones that may leave.
  std::vector<const clang::Stmt*> enclosing_;
  std::vector<const clang::Stmt*> leaving_;
  unsigned branches_ = 0;
  unsigned flags_ = 0;
  llvm::DenseSet<const clang::Stmt*> underFlag_;
  llvm::DenseSet<const clang::Stmt*> guarded_;
  llvm::DenseSet<const clang::Stmt*> conditional_;
  llvm::DenseSet<const clang::Stmt*> harmless_;
  bool mayHaveLeft_ = false;
};

/// Whether it is a `cudaError_t`, or the status of one of CUDA's libraries.
bool isStatus(clang::QualType type);

bool isDim3(clang::QualType type);

}  // namespace cudals
