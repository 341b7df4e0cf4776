// A repair rewrites a few tokens, so that Clang reads code as nvcc does. It must not change what nvcc would read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <clang/AST/Decl.h>
#include <clang/Basic/SourceManager.h>

namespace cudals {

/// C++ text to put around one token, or in its place.
struct Patch {
  clang::SourceLocation anchor;
  std::string before;
  std::string after;
  bool dropsAnchor = false;
  /// It is right whatever the types around it are. Otherwise it is never made for the sake of one instantiation,
  /// since all the others share the tokens.
  bool suitsAnyType = false;
  /// Set where it and the next patch pass an expression to this helper, which can also be done in the tree.
  llvm::StringRef helper;
};

/// Its patches apply together or not at all.
using Repair = std::vector<Patch>;

inline Repair forAnyType(Repair repair) {
  for (Patch& patch : repair) patch.suitsAnyType = true;
  return repair;
}

inline Repair wrapped(clang::SourceRange range, std::string before, std::string after) {
  return {{range.getBegin(), std::move(before)}, {range.getEnd(), "", std::move(after)}};
}

inline Repair prefixed(clang::SourceLocation token, std::string text) { return {{token, std::move(text)}}; }

inline Repair replaced(clang::SourceLocation token, std::string text) { return {{token, std::move(text), "", true}}; }

constexpr llvm::StringLiteral repairNamespace = "__cudals_repair";

inline Repair passedTo(llvm::StringRef helper, clang::SourceRange range) {
  Repair repair = wrapped(range, ("::" + repairNamespace + "::" + helper + "((").str(), "))");
  repair.front().helper = helper;
  return repair;
}

/// Makes the expression convert to the pointers that nvcc lets it convert to.
inline Repair madeLax(clang::SourceRange range) { return passedTo("loosen", range); }

inline bool isRepairHelper(const clang::Decl& declaration) {
  const auto* scope = llvm::dyn_cast<clang::NamespaceDecl>(declaration.getDeclContext());
  return scope != nullptr && scope->getName() == repairNamespace;
}

/// A comment that starts each text which a patch inserts. The number of the repair follows it.
constexpr llvm::StringLiteral repairMark = "/*repair ";

/// The number of the repair that has inserted the token, if one has.
inline std::optional<unsigned> repairThatInserted(clang::SourceLocation token, const clang::SourceManager& sources) {
  if (!token.isMacroID()) return std::nullopt;
  const clang::SourceLocation start = sources.getSLocEntry(sources.getFileID(token)).getExpansion().getSpellingLoc();
  if (!start.isFileID()) return std::nullopt;
  const auto [id, offset] = sources.getDecomposedLoc(start);
  llvm::StringRef text = sources.getBufferData(id).substr(offset);
  unsigned number = 0;
  return text.consume_front(repairMark) && !text.consumeInteger(10, number) ? std::optional(number) : std::nullopt;
}

}  // namespace cudals
