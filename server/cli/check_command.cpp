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
      : options_(options), paths_(pathsOf(options)), project_(projectOptions()), selection_(project_) {}

  ExitCode run() {
    const ExitCode code = check();
    const Tally tally = selection_.tally();
    llvm::outs().flush();
    llvm::errs() << "cudals: " << tally.line() << '\n';
    return tally.hasFailure() ? ExitCode::CouldNotCheck : code;
  }

 private:
  ExitCode check() {
    for (const std::string& path : paths_) addPath(path);
    // Under the wrong flags, findings could be false.
    if (!reportProblems(project_.descriptions())) return ExitCode::CouldNotCheck;

    BatchResult result;
    for (unsigned round = 0;; ++round) {
      const auto start = std::chrono::system_clock::now();
      const bool fixes = options_.fix && round < mostFixRounds;
      result = checkAll(project_, selection_, options_.jobs, fixes);
      if (!fixes || !write(combineSafeFixes(result.fixes), start)) break;
    }
    if (selection_.targets().empty() && hasFailed_) return ExitCode::CouldNotCheck;
    if (llvm::any_of(selection_.targets(), [](const Target& target) { return target.unit.lacksToolkit(); })) {
      llvm::WithColor::warning(llvm::errs(), "cudals") << noToolkitAdvice << '\n';
    }
    std::erase_if(result.findings, [&](const Finding& finding) {
      return finding.severity != Severity::Error && project_.isExcluded(finding.range.file);
    });
    for (const std::string& file : fixed_) llvm::errs() << "fixed " << displayed(file) << '\n';
    printFindings(result.findings, options_.format, llvm::outs());

    if (hasFailed_ || llvm::any_of(result.findings, givesUpUnit)) return ExitCode::CouldNotCheck;
    return llvm::any_of(result.findings, [](const Finding& finding) { return finding.severity == Severity::Error; })
               ? ExitCode::Errors
               : ExitCode::Clean;
  }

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
            .namedPaths = paths_,
            .configuration = options_.configuration,
            .ruleIds = allRuleIds(),
            .followsLinks = true};
  }

  void addPath(const std::string& path) {
    if (fs::is_directory(path)) {
      if (!selection_.addFolder(path)) fail(compose("{0} holds no CUDA source", displayed(path)));
      return;
    }
    const std::optional<Omission> reason = selection_.addFile(path);
    if (reason == Omission::Missing) fail(compose("{0}: no such file or folder", displayed(path)));
    if (reason == Omission::Unreadable) fail(compose("{0}: not a regular file", displayed(path)));
    if (reason == Omission::NotCuda)
      fail(compose("{0} is not CUDA source, and no CUDA unit includes it", displayed(path)));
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
  Selection selection_;
  std::set<std::string> fixed_;
  bool hasFailed_ = false;
};

}  // namespace

ExitCode runCheck(const CheckOptions& options) { return Check(options).run(); }

}  // namespace cudals
