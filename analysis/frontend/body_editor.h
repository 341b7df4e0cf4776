#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "analysis/frontend/collector.h"
#include "analysis/frontend/compilation.h"
#include "analysis/frontend/later_code.h"

namespace cudals {

/// Applies an edit that lies inside function bodies by parsing just those bodies again.
///
/// The result has to equal that of a fresh parse. Wherever that is not assured it gives up, and the compilation must
/// then be thrown away.
class BodyEditor {
 public:
  BodyEditor(Compilation& compilation, Collector& collector) : compilation_(compilation), collector_(collector) {}

  /// The compilation's templates must have been instantiated once.
  [[nodiscard]] bool edit(SourceFile& file, const std::shared_ptr<const std::string>& text);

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
  struct Body {
    clang::FunctionDecl* function = nullptr;
    /// From the `{`, or a constructor's `:`, to behind the `}`, in the text that was first parsed.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  struct Change {
    const Body* body = nullptr;
    std::string before;
    std::string after;
    /// Where it starts in the new text.
    std::size_t offset = 0;
  };
  struct Fragment {
    clang::FileID id;
    std::vector<clang::Token> tokens;
  };

  void survey();
  void addBody(clang::FunctionDecl& function);
  /// Nothing if the new text differs outside bodies.
  std::optional<llvm::SmallVector<Change>> changesTo(const SourceFile& file, llvm::StringRef after);
  std::optional<Change> bodyAt(const SourceFile& file, llvm::StringRef text, std::size_t offset);
  /// The bodies of members are parsed when their outermost class is complete.
  [[nodiscard]] clang::SourceLocation whereParsed(const SourceFile& file, const Body& body) const;
  bool replaceBody(SourceFile& file, const Change& change);
  bool dropErrorsOf(const SourceFile& file, const Body& body);
  std::optional<Fragment> lexFragment(const SourceFile& file, const Change& change, llvm::StringRef whole);
  bool parseBody(clang::FunctionDecl& function, llvm::ArrayRef<clang::Token> tokens, clang::SourceLocation place);
  void outdateInstantiations(const clang::FunctionDecl& pattern);

  Compilation& compilation_;
  Collector& collector_;
  std::map<const SourceFile*, std::vector<Body>> bodies_;
  std::optional<MacroHistory> macros_;
  std::vector<clang::NamedDecl*> declarations_;
  llvm::DenseMap<const clang::FunctionDecl*, llvm::SmallSetVector<clang::FunctionDecl*, 2>> instantiations_;
  llvm::DenseSet<const clang::FunctionDecl*> outdated_;
};

}  // namespace cudals
