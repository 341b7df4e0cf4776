#include "analysis/fixes/combine.h"

#include <llvm/ADT/STLExtras.h>

namespace cudals {

std::vector<Edit> combineSafeFixes(llvm::ArrayRef<std::vector<Fix>> fixesOfFindings) {
  std::vector<Edit> combined;
  const auto collides = [&](const Edit& edit) {
    return llvm::any_of(combined, [&](const Edit& other) {
      return other != edit && other.range.file == edit.range.file && other.range.begin <= edit.range.end &&
             edit.range.begin <= other.range.end;
    });
  };
  for (const std::vector<Fix>& fixes : fixesOfFindings) {
    if (fixes.empty() || fixes.front().safety != FixSafety::KeepsMeaning || llvm::any_of(fixes.front().edits, collides))
      continue;
    for (const Edit& edit : fixes.front().edits) {
      if (!llvm::is_contained(combined, edit)) combined.push_back(edit);
    }
  }
  std::ranges::stable_sort(combined, {}, &Edit::range);
  return combined;
}

std::string applyEdits(const std::string& file, std::string text, llvm::ArrayRef<Edit> edits) {
  for (const Edit& edit : llvm::reverse(edits)) {
    if (edit.range.file == file) text.replace(edit.range.begin, edit.range.end - edit.range.begin, edit.text);
  }
  return text;
}

}  // namespace cudals
