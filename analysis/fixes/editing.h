// The small edits that fixes are made of. Each gives nothing where the text is not the user's to change.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/facts/scene.h"
#include "analysis/model/report.h"

namespace cudals {

using Fixes = std::vector<Fix>;

/// Collects the edits of one fix, which is offered only if all of them can be made.
class FixBuilder {
 public:
  explicit FixBuilder(const Scene& scene) : scene_(scene) {}

  FixBuilder& replace(std::optional<Range> range, std::string text);
  FixBuilder& replace(Spot spot, std::string text) {
    return replace(scene_.places.writtenRange(spot), std::move(text));
  }
  FixBuilder& insertBefore(Spot spot, std::string text);
  FixBuilder& insertAfter(Spot spot, std::string text);
  /// Also removes the blanks behind it.
  FixBuilder& remove(std::optional<Range> range);
  /// Removes a keyword from within a stretch of code.
  FixBuilder& removeWord(Spot within, llvm::StringRef word);
  /// Not if the specifier comes from a macro of the user's.
  FixBuilder& removeSpecifier(const WrittenSpecifier& specifier);
  FixBuilder& prependTo(const std::vector<Declaration>& declarations, const std::string& text);
  /// Makes every declaration of the function say `space`.
  FixBuilder& setSpace(FunctionId id, Space space);
  /// Adds an #include to the file of `use`, above it, unless it is there.
  FixBuilder& include(Spot use, llvm::StringRef header);

  /// One fix, or none.
  Fixes offer(std::string title, FixSafety safety);

 private:
  const Scene& scene_;
  std::vector<Edit> edits_;
  bool possible_ = true;
};

inline Fixes operator+(Fixes first, const Fixes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The text of a spot, or nothing much if it has none of its own.
llvm::StringRef writtenText(const Scene& scene, Spot spot);

/// "\n" or "\r\n", as the file has it.
llvm::StringRef lineEndingOf(llvm::StringRef text);

}  // namespace cudals
