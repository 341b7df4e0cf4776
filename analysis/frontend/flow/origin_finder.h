#pragma once

#include <clang/AST/ExprCXX.h>

#include "analysis/facts/memory_image.h"
#include "analysis/frontend/collect/collector.h"
#include "analysis/frontend/flow/body_survey.h"

namespace cudals {

/// Evaluates the expressions of one body against what is known of memory. It changes nothing.
class OriginFinder {
 public:
  static constexpr llvm::StringLiteral virtualTable = "virtual.";

  OriginFinder(const clang::FunctionDecl& function, const MemoryImage& memory, Collector& collector)
      : function_(function), memory_(memory), collector_(collector) {}

  /// Of a pointer or a number.
  [[nodiscard]] Origin value(const clang::Expr& expression) const;
  [[nodiscard]] Origin address(const clang::Expr& object) const;
  /// What an argument hands over: the address of an object that is bound to a reference, or else its value.
  [[nodiscard]] Origin pointer(const clang::Expr& argument) const {
    return argument.isGLValue() ? address(argument) : value(argument);
  }
  /// What a variable or member that is initialised with it holds.
  [[nodiscard]] Contents contents(const clang::Expr& initializer) const;

  static Origin storageOf(const clang::VarDecl& variable);
  static Origin made(Origin::Kind kind, const clang::Expr& maker);

 private:
  [[nodiscard]] Origin number(const clang::Expr& expression) const;
  [[nodiscard]] Origin converted(const clang::CastExpr& conversion) const;
  [[nodiscard]] Origin resultOf(const clang::CallExpr& call) const;
  [[nodiscard]] Origin elementsOf(const clang::CallExpr& call) const;
  [[nodiscard]] Origin addressOfName(const clang::ValueDecl& named, const clang::Expr& use) const;
  /// For null, the object around a lambda.
  [[nodiscard]] Origin captured(const clang::ValueDecl* variable) const;
  [[nodiscard]] Contents constructed(const clang::CXXConstructExpr& construction) const;
  /// Only a constructor with an empty body is followed.
  void addInitializedMembers(const clang::CXXConstructExpr& construction, Contents& object) const;
  void addMember(Contents& object, llvm::StringRef name, const clang::Expr* initializer) const;

  const clang::FunctionDecl& function_;

  const MemoryImage& memory_;
  Collector& collector_;
};

/// The expression that a member function is called on, if any. It may be a pointer.
const clang::Expr* objectOf(const clang::CallExpr& call);

}  // namespace cudals
