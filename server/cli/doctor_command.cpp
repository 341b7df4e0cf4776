#include "server/cli/doctor_command.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include "analysis/base/cache.h"
#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/project.h"
#include "analysis/project/toolkit/toolkit.h"
#include "analysis/rules/rule.h"
#include "server/cli/output.h"
#include "server/workers/unit_queue.h"

namespace cudals {
namespace {

std::string commandLine(llvm::ArrayRef<std::string> words) {
  std::string line;
  llvm::raw_string_ostream out(line);
  llvm::interleave(words, out, [&](const std::string& word) { llvm::sys::printArg(out, word, /*Quote=*/false); }, " ");
  return line;
}

/// Only the preprocessor can tell, so the unit is parsed.
std::vector<Architecture> targetsWithOwnPass(const BuildSettings& settings) {
  if (settings.architectures.size() == 1) return settings.architectures;
  boost::asio::io_context loop;
  const CheckerSetup setup{loop, {}, defaultCacheFolder()};
  UnitQueue queue(setup, /*jobs=*/1);
  std::vector<Architecture> targets;
  queue.add({.order = {settings}, .then = [&](UnitResult result) { targets = std::move(result.targets); }});
  loop.run();
  return targets;
}

std::string passesOf(const BuildSettings& settings) {
  if (!settings.isCuda) return "one as plain C++, for CUDA that does not belong there and for link faults";
  const auto namesOf = [](const std::vector<Architecture>& targets) {
    return llvm::join(llvm::map_range(targets, std::mem_fn(&Architecture::name)), ", ");
  };
  const std::vector<Architecture> passes = targetsWithOwnPass(settings);
  std::string text = "host, " + namesOf(passes);
  if (passes.size() != settings.architectures.size())
    text += compose(" (the code is the same for the rest of {0})", namesOf(settings.architectures));
  return settings.architectureIsGuess ? text + " (assumed, as no target is named)" : text;
}

}  // namespace

ExitCode runDoctor(const std::string& path, llvm::raw_ostream& out) {
  std::string file = realPath(path);
  if (!llvm::sys::fs::exists(file)) return couldNotCheck(compose("{0}: no such file or folder", path));
  Project project({.folders = workspaceFoldersFor({file}), .ruleIds = allRuleIds()});
  if (llvm::sys::fs::is_directory(file)) {
    const std::vector<std::string> units = project.unitsBelow(file);
    file = units.empty() ? joinPath(file, "example.cu") : units.front();
  }
  const auto row = [&](llvm::StringRef label, const std::string& value) {
    out << llvm::left_justify(label, 18) << printable(value) << '\n';
  };
  row("cudals", CUDALS_VERSION);
  row("file", displayed(file));
  const std::optional<BuildSettings> settings = project.unitFor(file, {});
  const ProjectFile& configured = project.descriptions().projectFileFor(llvm::sys::path::parent_path(file));
  row("project file", configured.path.empty() ? "none" : displayed(configured.path));
  if (settings && settings->isOpenCl) {
    row("flags in effect", commandLine(settings->languageFlags) + " -cl-std=" + settings->standard);
    row("passes", "one as OpenCL C");
  } else if (settings) {
    const Command command = project.commandFor(settings->unit);
    const Toolkit& toolkit = settings->toolkit;
    if (settings->unit != file) row("checked in", displayed(settings->unit));
    row("command", commandLine(command.words));
    row("  from", command.origin.empty() ? "nvcc's defaults, as no build description was found" : command.origin);
    if (!command.target.empty()) row("linked into", displayed(command.target));
    row("flags in effect", commandLine(settings->languageFlags) + " -std=" + settings->standard);
    row("passes", passesOf(*settings));
    row("toolkit", toolkit.found()
                       ? compose("CUDA {0}.{1} in {2}", toolkit.major, toolkit.minor, toolkit.includeFolders.front())
                       : noToolkitAdvice.str());
    if (toolkit.found()) row("  from", toolkit.origin);
    llvm::StringRef library = settings->libraryFlags.empty() ? "" : llvm::StringRef(settings->libraryFlags.front());
    row("standard library",
        library.consume_front("--gcc-install-dir=") ? library.str() : "that of the system's newest GCC");
    row("  from", settings->hostCompiler.empty() ? "gcc on PATH" : "-ccbin " + settings->hostCompiler);
  } else {
    row("not checked", project.isExcluded(file) ? "the project file excludes it"
                                                : "it is not CUDA source, and no CUDA unit includes it");
  }
  row("cache", defaultCacheFolder());
  out.flush();
  const bool isDescribedWell = reportProblems(project.descriptions());
  return isDescribedWell && settings && !settings->lacksToolkit() ? ExitCode::Clean : ExitCode::CouldNotCheck;
}

}  // namespace cudals
