// The front end as the rest of the analysis sees it. No Clang type shows here.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include "analysis/facts/pass_differences.h"
#include "analysis/facts/scene.h"
#include "analysis/facts/subject.h"
#include "analysis/model/completion.h"
#include "analysis/model/outline.h"
#include "analysis/model/report.h"
#include "analysis/project/settings.h"

namespace cudals {

struct CompletionPoint;
struct ParsePlan;

/// One pass over one unit, parsed and kept alive for edits.
class LiveUnit {
 public:
  enum class Change : std::uint8_t { None, Applied, NeedsFreshParse };
  enum class Progress : std::uint8_t { Complete, Interrupted, NeedsFreshParse };

  /// What a parse has learnt about its text, such as the repairs that it needs. Null for the first parse of a text.
  using Plan = std::shared_ptr<const ParsePlan>;

  /// `job` must outlive the unit, and `texts` must hold the unit's own text.
  static llvm::Expected<std::unique_ptr<LiveUnit>> parse(const Job& job, const Texts& texts, const Plan& plan);
  /// `prefix` is one of `wantedPrefixes`.
  static llvm::Expected<std::unique_ptr<LiveUnit>> parsePrefix(const Job& job, const std::string& prefix,
                                                               const Plan& plan);
  /// Whether the cache has an up-to-date entry for the prefix.
  static bool isPrecompiled(const Job& job, llvm::StringRef prefix);
  static bool startsWithPrefix(const std::string& unitText, llvm::StringRef prefix);
  virtual ~LiveUnit() = default;

  /// Catches up with the texts and with the files on disk. After NeedsFreshParse the unit is of no further use.
  virtual Change update(const Texts& texts) = 0;

  /// Completes inside a function's body by parsing just that, if nothing else in `texts` has changed. The facts stay.
  virtual bool completeInBody(const Texts& texts, const CompletionPoint& point) = 0;
  /// Where `#include <...>` looks, and `#include "..."` after the file's own folder.
  [[nodiscard]] virtual std::vector<std::string> includeFolders() const = 0;
  /// Nothing unless a macro that takes arguments has this name after the text `before` of the file.
  [[nodiscard]] virtual std::optional<std::vector<std::string>> macroParameters(llvm::StringRef name,
                                                                                const std::string& file,
                                                                                llvm::StringRef before) const = 0;

  /// Null if this parse stands, as far as it has got. Otherwise the same text is to be parsed again with that plan.
  [[nodiscard]] virtual Plan betterPlan() = 0;
  /// Until then, the facts lack what lies inside templates.
  [[nodiscard]] virtual bool isComplete() = 0;
  virtual Progress complete(llvm::function_ref<bool()> interrupt) = 0;

  /// The scene holds until the next call of `update` or `complete`.
  virtual Scene scene() = 0;
  /// For a complete device pass.
  virtual PassDifferences passDifferences() = 0;
  virtual std::optional<Subject> subjectAt(const std::string& file, std::uint32_t offset) = 0;
  /// With an offset, just the name there. Nothing for a file that the unit does not read.
  virtual std::optional<Outline> outlineOf(const std::string& file, std::optional<std::uint32_t> offset) = 0;
  /// Gives either candidates or signatures, for a place in one of `texts`. Where the live parse cannot tell,
  /// `beforeFullParse` is called and the unit is parsed apart from it.
  virtual Completion completionAt(const Texts& texts, const Cursor& cursor,
                                  llvm::function_ref<void()> beforeFullParse) = 0;

  /// The user's files, and the open ones, that it reads.
  [[nodiscard]] virtual std::vector<std::string> inputs() const = 0;
  [[nodiscard]] virtual std::vector<std::string> libraryInputs() const = 0;
  [[nodiscard]] virtual std::vector<std::string> wantedPrefixes() const = 0;
  /// Puts a complete unit from `parsePrefix` into the cache. With `needsHostPass`, so do the units that start with it.
  virtual void storePrefix(const std::string& prefix, const std::vector<Finding>& findings, bool needsHostPass) = 0;
};

}  // namespace cudals
