#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/frontend/collect/collector.h"
#include "analysis/frontend/parse/compilation.h"

namespace cudals {

struct Body {
  clang::FunctionDecl* function = nullptr;
  /// From the `{`, or a constructor's `:`, to behind the `}`, in the text that was first parsed.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct BodyChange {
  const Body* body = nullptr;
  std::string before;
  std::string after;
  /// Where it starts in the new text.
  std::size_t offset = 0;
};

/// The function bodies of the open files that can be parsed again by themselves, and how a new text changes them.
class Bodies {
 public:
  Bodies(Compilation& compilation, Collector& collector);

  /// Nothing if the new text differs outside them, or in what their directives do to later code.
  [[nodiscard]] std::optional<llvm::SmallVector<BodyChange>> changesTo(const SourceFile& file,
                                                                       llvm::StringRef after) const;
  /// The one around a place in such a text, changed or not.
  [[nodiscard]] std::optional<BodyChange> at(const SourceFile& file, llvm::StringRef text, std::size_t offset) const;

  /// Of the first one in the unit.
  [[nodiscard]] clang::SourceLocation start() const;
  /// The bodies of members are parsed when their outermost class is complete.
  [[nodiscard]] clang::SourceLocation whereParsed(const SourceFile& file, const Body& body) const;

 private:
  void add(clang::FunctionDecl& function);

  Compilation& compilation_;
  std::map<const SourceFile*, std::vector<Body>> bodies_;
};

}  // namespace cudals
