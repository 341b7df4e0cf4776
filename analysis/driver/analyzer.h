#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "analysis/model/completion.h"
#include "analysis/model/report.h"
#include "analysis/project/settings.h"

namespace cudals {

/// The analysis of one pass over one unit, kept up to date with its text. It runs Clang, which may crash or hang.
class Analyzer {
 public:
  explicit Analyzer(Job job);
  ~Analyzer();
  Analyzer(const Analyzer&) = delete;
  Analyzer& operator=(const Analyzer&) = delete;

  /// Parses what has changed. The work on templates is left to `complete`.
  void update(const Texts& texts);
  void setLinkFaults(std::vector<LinkFault> faults);
  [[nodiscard]] bool isComplete();
  /// Returns false if `interrupt` asked it to stop. It can then be called again, with or without an update between.
  bool complete(llvm::function_ref<bool()> interrupt);

  Report report();
  std::optional<Hover> hover(const std::string& file, std::uint32_t offset);
  /// With an offset, just the name there. Nothing for a file that the unit does not read.
  std::optional<Outline> outline(const std::string& file, std::optional<std::uint32_t> offset);
  /// For a place in one of `texts`. They need not be those of the last update.
  Completion completion(const Texts& texts, const Cursor& cursor);
  /// The fixes of the finding with this rule and range, the preferred one first.
  std::vector<Fix> fixes(const std::string& rule, const Range& range);

  /// How often the whole unit has been parsed.
  [[nodiscard]] unsigned fullParses() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Puts one of a report's `wantedPrefixes` into the cache, or for an empty one, the toolkit.
void precompile(const Job& unitsJob, const std::string& prefix);

}  // namespace cudals
