#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "analysis/model/report.h"
#include "analysis/project/settings.h"

namespace cudals {

/// The folders in which a header that the unit lacks may appear, which changes their stamps.
std::set<std::string> searchedFolders(const BuildSettings& unit, llvm::ArrayRef<std::string> inputs);

/// Whether one of the words is a token of the text. Comments and strings do not count.
bool hasAnyToken(const std::string& text, llvm::ArrayRef<llvm::StringRef> words);

/// Follows #include lines by their text alone. That is quick enough to search a project for a header's unit, and errs
/// on the side of too many edges, as conditions are not evaluated.
class IncludeGraph {
 public:
  explicit IncludeGraph(const Texts& unsaved) : unsaved_(unsaved) {}

  /// The real paths of the files that the unit includes, directly or not.
  std::set<std::string> includedBy(const BuildSettings& unit) { return walk(unit, nullptr); }

  /// Whether the unit includes a file that a macro names, or one in quotes that is not there.
  bool hasLooseEnds(const BuildSettings& unit);

  [[nodiscard]] std::string textOf(const std::string& file) const;

  /// Whether the file's code holds a launch, a kernel or a thread's index.
  bool showsCuda(const std::string& file);

  /// Adds the folders of the workspace in which the unit's otherwise missing headers lie, the nearest for each.
  void inferIncludeFolders(BuildSettings& unit, llvm::function_ref<const std::vector<std::string>&()> workspaceFiles);

 private:
  struct Include {
    /// Empty where a macro gives it.
    std::string name;
    bool quoted = false;
  };

  /// `onMissing` gets the including file, and may add to the unit's flags.
  std::set<std::string> walk(const BuildSettings& unit,
                             llvm::function_ref<void(const Include&, const std::string&)> onMissing);
  const std::vector<Include>& includesOf(const std::string& file);

  /// Of the nearest headers, the one that has the most words in common with the includer.
  [[nodiscard]] std::string likeliest(std::vector<std::string> headers, const std::string& includer) const;
  bool isInAny(llvm::ArrayRef<std::string> folders, const std::string& name);
  const std::string& existing(const std::string& candidate);

  const Texts& unsaved_;
  std::map<std::string, std::vector<Include>> includes_;
  std::map<std::string, bool> showsCuda_;
  std::map<std::string, std::string> realPaths_;  // empty for a missing file
};

}  // namespace cudals
