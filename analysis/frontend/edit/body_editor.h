#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "analysis/frontend/edit/bodies.h"
#include "analysis/frontend/edit/later_code.h"
#include "analysis/frontend/edit/line_uses.h"

namespace cudals {

/// Applies an edit that lies inside function bodies by parsing just those bodies again.
///
/// The result has to equal that of a fresh parse. Wherever that is not assured it gives up, and the compilation must
/// then be thrown away.
class BodyEditor {
 public:
  BodyEditor(Compilation& compilation, Collector& collector)
      : compilation_(compilation), collector_(collector), lineUses_(compilation, collector) {}

  /// The compilation's templates must have been instantiated once.
  [[nodiscard]] bool edit(SourceFile& file, const std::shared_ptr<const std::string>& text);

  /// Parses the body of the last edit again with more repairs. It gives up if one of them lies elsewhere.
  [[nodiscard]] bool repair(llvm::ArrayRef<Repair> repairs);

  struct Trial {
    bool isAnswered = false;
    /// Otherwise the facts still hold, but nothing more may be parsed.
    bool isHarmless = true;
  };
  /// Parses the body around a place in a newer `text` of the file, without making it the function's body.
  Trial tryCompletion(const SourceFile& file, llvm::StringRef text, const CompletionPoint& point);

  /// To be called for each function that Clang has instantiated.
  void instantiated(clang::FunctionDecl& function);
  /// The instantiations of edited templates have no body until `instantiateAgain`.
  [[nodiscard]] bool isOutdated(const clang::FunctionDecl* function) const { return outdated_.contains(function); }
  [[nodiscard]] bool hasOutdated() const { return !outdated_.empty(); }
  void instantiateAgain(const clang::FunctionDecl& function);

 private:
  struct Fragment {
    clang::FileID id;
    std::vector<clang::Token> tokens;
  };

  const Bodies& bodies();
  bool replaceBody(SourceFile& file, const BodyChange& change);
  [[nodiscard]] bool isInBody(clang::SourceLocation location, const SourceFile& file, const Body& body) const;
  void tellNewNames(const BodyChange& change);
  bool dropErrorsOf(const SourceFile& file, const Body& body);
  std::optional<Fragment> lexFragment(const SourceFile& file, const BodyChange& change, llvm::StringRef whole,
                                      const RepairSet& repairs);
  bool parseBody(clang::FunctionDecl& function, llvm::ArrayRef<clang::Token> tokens, clang::SourceLocation place);
  void outdateInstantiations(const clang::FunctionDecl& pattern);

  Compilation& compilation_;
  Collector& collector_;
  LineUses lineUses_;
  /// The last change of a body, and the repairs that its new text has needed so far.
  SourceFile* lastFile_ = nullptr;
  BodyChange lastChange_;
  RepairSet repairs_;
  std::optional<Bodies> bodies_;
  std::optional<MacroHistory> macros_;
  std::vector<clang::NamedDecl*> declarations_;
  llvm::DenseMap<const clang::FunctionDecl*, llvm::SmallSetVector<clang::FunctionDecl*, 2>> instantiations_;
  llvm::DenseSet<const clang::FunctionDecl*> outdated_;
};

}  // namespace cudals
