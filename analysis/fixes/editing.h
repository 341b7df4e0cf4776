// The small edits that fixes are made of. Each gives nothing where the text is not the user's to change.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/facts/scene.h"
#include "analysis/model/report.h"

namespace cudals {

using Fixes = std::vector<Fix>;

class Surroundings;

/// Collects the edits of one fix, which is offered only if all of them can be made.
class FixBuilder {
 public:
  explicit FixBuilder(const Scene& scene);
  /// The fixes of one finding share what they have read of the workspace.
  explicit FixBuilder(std::shared_ptr<Surroundings> surroundings);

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
  /// Makes every declaration of the function say `space`, through a macro where the host compiler reads it too.
  FixBuilder& setSpace(FunctionId id, Space space);
  /// Adds an #include that every configuration reads before `use`, unless it is there.
  FixBuilder& include(Spot use, llvm::StringRef header);

  /// If the condition holds, the fix needs review whatever `offer` is told.
  FixBuilder& doubtIf(bool condition);
  /// Doubts the fix if another configuration or the host compiler may read the function's text differently.
  FixBuilder& doubtIfConfigurable(FunctionId id);
  /// Doubts the fix if another instantiation, configuration or macro expansion may make something else of the call.
  FixBuilder& doubtIfVariable(const CallShape& call);
  /// Withholds the fix if the host compiler reads the spot, as only nvcc could compile the new text.
  FixBuilder& requireNvcc(Spot spot);

  [[nodiscard]] Surroundings& surroundings() const { return *surroundings_; }

  /// One fix, or none.
  Fixes offer(std::string title, FixSafety safety);

 private:
  void addSpecifiers(FunctionId id, const Declaration& declaration, llvm::ArrayRef<llvm::StringRef> words);

  std::shared_ptr<Surroundings> surroundings_;
  const Scene& scene_;
  std::vector<Edit> edits_;
  bool possible_ = true;
  bool isDoubted_ = false;
};

inline Fixes operator+(Fixes first, const Fixes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The text of a spot. It is empty if a macro writes only a part of it.
llvm::StringRef writtenText(const Scene& scene, Spot spot);

/// "\n" or "\r\n", as the file has it.
llvm::StringRef lineEndingOf(llvm::StringRef text);

}  // namespace cudals
