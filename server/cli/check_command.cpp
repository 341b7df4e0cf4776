#include "server/cli/check_command.h"

#include <chrono>
#include <set>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/WithColor.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/driver/analyzer.h"
#include "analysis/fixes/combine.h"
#include "analysis/project/project.h"
#include "analysis/project/toolkit/toolkit.h"
#include "analysis/rules/rule.h"
#include "server/cli/batch.h"
#include "server/cli/fix_writer.h"

namespace cudals {
namespace {

namespace fs = llvm::sys::fs;

/// One fix may uncover the next fault, or collide with another fix.
constexpr unsigned mostFixRounds = 8;

class Check {
 public:
  explicit Check(const CheckOptions& options)
      : options_(options), paths_(pathsOf(options)), project_(projectOptions()) {}

  ExitCode run() {
    for (const std::string& path : paths_) addPath(path);
    // Under the wrong flags, findings could be false.
    if (!reportProblems(project_.descriptions()) || (targets_.empty() && hasFailed_)) return ExitCode::CouldNotCheck;
    if (llvm::any_of(targets_, [](const Target& target) { return target.unit.lacksToolkit(); })) {
      llvm::WithColor::warning(llvm::errs(), "cudals") << noToolkitAdvice << '\n';
    }

    BatchResult result;
    for (unsigned round = 0;; ++round) {
      const auto start = std::chrono::system_clock::now();
      const bool fixes = options_.fix && round < mostFixRounds;
      result = checkAll(project_, targets_, options_.jobs, fixes);
      if (!fixes || !write(combineSafeFixes(result.fixes), start)) break;
    }
    std::erase_if(result.findings, [&](const Finding& finding) {
      return finding.severity != Severity::Error && project_.isExcluded(finding.range.file);
    });
    for (const std::string& file : fixed_) llvm::errs() << "fixed " << displayed(file) << '\n';
    printFindings(result.findings, options_.format, llvm::outs());

    if (hasFailed_ ||
        llvm::any_of(result.findings, [](const Finding& finding) { return finding.rule == notCheckedId; }))
      return ExitCode::CouldNotCheck;
    return llvm::any_of(result.findings, [](const Finding& finding) { return finding.severity == Severity::Error; })
               ? ExitCode::Errors
               : ExitCode::Clean;
  }

 private:
  static std::vector<std::string> pathsOf(const CheckOptions& options) {
    std::vector<std::string> paths = options.paths;
    if (paths.empty()) paths.emplace_back(".");
    for (std::string& path : paths) path = realPath(path);
    return paths;
  }

  [[nodiscard]] ProjectOptions projectOptions() const {
    return {.folders = workspaceFoldersFor(paths_),
            .buildFolder = options_.buildFolder.empty() ? "" : realPath(options_.buildFolder),
            .extraFlags = options_.nvccFlags.value_or(std::vector<std::string>()),
            .flagsAreComplete = options_.nvccFlags.has_value(),
            .configuration = options_.configuration,
            .ruleIds = allRuleIds()};
  }

  void addPath(const std::string& path) {
    if (fs::is_directory(path)) {
      const std::vector<std::string> units = project_.unitsBelow(path);
      if (units.empty()) fail(compose("{0} holds no CUDA source", displayed(path)));
      for (const std::string& unit : units) addFile(unit);
    } else {
      addFile(path);
    }
  }

  void addFile(const std::string& file) {
    if (!fs::is_regular_file(file)) {
      fail(compose("{0}: {1}", displayed(file), fs::exists(file) ? "not a regular file" : "no such file or folder"));
      return;
    }
    if (project_.isExcluded(file)) return;
    std::optional<BuildSettings> unit = project_.unitFor(file, {});
    if (!unit) {
      fail(compose("{0} is not CUDA source, and no CUDA unit includes it", displayed(file)));
      return;
    }
    const auto [known, isNew] = indexOfUnit_.try_emplace(unit->unit, targets_.size());
    if (isNew) targets_.push_back({std::move(*unit)});
    Target& target = targets_[known->second];
    if (target.unit.unit == file) {
      target.isAskedFor = true;
    } else {
      target.headers.push_back(file);
    }
  }

  /// Returns whether it changed anything.
  bool write(const std::vector<Edit>& edits, std::chrono::system_clock::time_point checkedAt) {
    if (llvm::Error failure = writeEdits(edits, checkedAt, fixed_)) return fail(llvm::toString(std::move(failure)));
    return !edits.empty();
  }

  bool fail(const std::string& message) {
    couldNotCheck(message);
    hasFailed_ = true;
    return false;
  }

  const CheckOptions& options_;
  std::vector<std::string> paths_;
  Project project_;
  std::vector<Target> targets_;
  std::map<std::string, std::size_t> indexOfUnit_;
  std::set<std::string> fixed_;
  bool hasFailed_ = false;
};

}  // namespace

ExitCode runCheck(const CheckOptions& options) { return Check(options).run(); }

}  // namespace cudals
