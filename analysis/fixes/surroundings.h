// What a fix has to respect beyond the syntax tree of one pass: other configurations, compilers and units.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <llvm/ADT/StringSet.h>

#include "analysis/facts/scene.h"
#include "analysis/fixes/source_text.h"
#include "analysis/fixes/workspace_files.h"

namespace cudals {

/// Reads files only as questions need them. It holds for as long as no text changes.
class Surroundings {
 public:
  explicit Surroundings(const Scene& scene) : scene_(scene) {}

  [[nodiscard]] const Scene& scene() const { return scene_; }
  const WorkspaceFiles& workspace();
  /// The user's files that this pass has read.
  const std::set<std::string>& unitsFiles();
  /// The text that this pass has read, or for another file the one on disk.
  const std::string& textOf(const std::string& file);
  const SourceText& sourceOf(const std::string& file);
  /// Null for a file that cannot hold the word, which spares splitting it into tokens.
  const SourceText* sourceWith(const std::string& file, llvm::StringRef word);

  /// The odds that the host compiler, building a C or C++ file, reads a place.
  Odds hostCompilerReads(const Range& place);
  bool isReadAsC(const std::string& file);

  /// The definitions of a macro in the unit's files, in every configuration.
  const std::vector<const SourceDirective*>& definitionsOf(llvm::StringRef macro);
  /// The words, and all that the macros among them may expand to for a reader.
  llvm::StringSet<> expansionsOf(llvm::ArrayRef<llvm::StringRef> words, Reader reader);

  /// Whether a word, or one that its definition uses, is defined or declared differently in some configuration.
  bool isConfigurable(llvm::StringRef word);
  bool hasConfigurableWord(llvm::StringRef code);
  /// Whether code in a body uses a name that a conditional above it, in the same function, may declare.
  bool usesConditionalLocal(const Range& code);
  /// Whether code in a header uses a macro or type name that another unit defines for itself before it includes that.
  bool isParameterizedByIncluders(const Range& code);

  /// The tokens that declare the word in a file, as far as brackets tell.
  std::vector<const SourceToken*> declarationsIn(const std::string& file, llvm::StringRef word);
  /// Whether one of the spots starts at the token.
  bool isAmong(const std::string& file, const SourceToken& token, llvm::ArrayRef<Spot> spots);

 private:
  bool definesOrAliases(const std::string& file, llvm::StringRef word);

  const Scene& scene_;
  std::optional<WorkspaceFiles> workspace_;
  std::set<std::string> unitsFiles_;
  std::map<std::string, std::string> texts_;
  std::map<std::string, SourceText> sources_;
  std::map<std::string, std::vector<const SourceDirective*>, std::less<>> definitions_;
  std::map<std::string, bool, std::less<>> configurable_;
};

}  // namespace cudals
