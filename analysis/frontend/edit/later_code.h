#pragma once

#include <vector>

#include <clang/AST/DeclCXX.h>
#include <clang/Lex/Preprocessor.h>

namespace cudals {

/// Puts the preprocessor's macros back as they stood at any earlier place of the unit.
class MacroHistory {
 public:
  /// To be made before anything is preprocessed again. Covers the places from `first` on.
  MacroHistory(clang::Preprocessor& preprocessor, clang::SourceLocation first);

  void rewindTo(clang::SourceLocation location);

 private:
  struct Change {
    clang::SourceLocation location;
    clang::MacroInfo* value = nullptr;
  };
  struct Macro {
    clang::IdentifierInfo* name = nullptr;
    /// The latest first.
    llvm::SmallVector<Change, 2> changes;
  };

  clang::Preprocessor& preprocessor_;
  std::vector<Macro> macros_;
};

/// The declarations at namespace scope, in source order, from a place on.
std::vector<clang::NamedDecl*> declarationsFrom(clang::ASTContext& context, clang::SourceLocation first);

/// While it lives, Clang does not see the declarations that follow a place, as it did not when it first came there.
class HiddenDeclarations {
 public:
  HiddenDeclarations(llvm::ArrayRef<clang::NamedDecl*> declarations, clang::SourceLocation place,
                     const clang::SourceManager& sources);
  ~HiddenDeclarations();
  HiddenDeclarations(const HiddenDeclarations&) = delete;
  HiddenDeclarations& operator=(const HiddenDeclarations&) = delete;

  /// Whether later code changes what an earlier name means, in a way that cannot be hidden.
  [[nodiscard]] bool alters(const clang::IdentifierInfo* name) const { return altered_.contains(name); }
  [[nodiscard]] bool hidesClassDefinitions() const { return !classes_.empty(); }
  /// Whether a template may come out otherwise if it is first instantiated here than if that happens further down.
  [[nodiscard]] bool changesInstantiations() const { return hidesClassDefinitions() || !altered_.empty(); }

 private:
  void hide(clang::NamedDecl& declaration);
  void hideRedeclaration(clang::NamedDecl& declaration);

  std::vector<std::pair<clang::Decl*, unsigned>> names_;
  std::vector<clang::TagDecl*> classes_;
  std::vector<clang::UsingDirectiveDecl*> directives_;
  llvm::DenseSet<const clang::IdentifierInfo*> altered_;
};

/// The instantiations of classes, functions and variables that a body names or has as a type.
llvm::DenseSet<const clang::Decl*> instantiationsUsedBy(const clang::FunctionDecl& function);

}  // namespace cudals
