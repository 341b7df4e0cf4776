#include "analysis/driver/other_passes.h"

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/rules/verdict.h"

namespace cudals {
namespace {

using llvm::StringRef;

/// Such code, as Thrust's is, takes other branches on the host.
bool usesTwoSidedLibrary(const Scene& scene) {
  const std::vector<std::string>& toolkit = scene.settings().toolkit.includeFolders;
  const auto isOthers = [&](StringRef flag) {
    return flag.consume_front("-isystem") && !llvm::is_contained(toolkit, flag);
  };
  return llvm::any_of(scene.settings().languageFlags, isOthers) || llvm::any_of(scene.reach.live(), [&](FunctionId id) {
           const Function& function = scene.function(id);
           return !function.inUserCode && function.isInstantiation && function.isDefined &&
                  function.space == Space::HostDevice && function.reason != SpaceReason::Builtin;
         });
}

std::size_t countSuspicions(const Scene& host, const std::vector<Finding>& shown) {
  const auto isNews = [&](const PlacedFinding& placed) {
    return llvm::none_of(shown, [&](const Finding& each) {
      return each.range == placed.finding.range && each.severity <= placed.finding.severity;
    });
  };
  // The host pass reads templates that nothing uses, and does not merge declarations.
  const auto waits = [&](const CompilerError& error) {
    return error.outermost && host.function(*error.outermost).isPattern && !host.reach.isInstantiated(*error.outermost);
  };
  const auto isMerged = [&](FunctionId id) { return host.function(id).reason == SpaceReason::Merged; };
  return llvm::count_if(verdictOn(host), isNews) + llvm::count_if(host.program.errors, waits) +
         llvm::count_if(host.reach.liveInUserCode(), isMerged);
}

}  // namespace

OtherPasses::OtherPasses(const Job& job, const std::vector<std::string>& inputs, const Texts& texts) : hostJob_(job) {
  hostJob_.pass = {};
  for (const std::string& file : inputs) {
    if (const auto open = texts.find(file); open != texts.end()) {
      texts_.insert(*open);
    } else if (job.settings.architectures.size() > 1 || !inClosedFiles_.tellsSides()) {
      inClosedFiles_.scan(readFile(file).value_or(""));
    }
  }
}

bool OtherPasses::editTouchesPassTests(const Texts& texts) const {
  return llvm::any_of(texts_, [&](const auto& known) {
    const StringRef before = *known.second;
    const StringRef after = *texts.at(known.first);
    if (before == after) return false;
    const std::size_t head = commonHead(before, after);
    const std::size_t tail = commonTail(before.substr(head), after.substr(head));
    const std::size_t start = head - lastFunctionOf(before.take_front(head)).size();
    return llvm::any_of(std::array{before, after}, [&](StringRef text) {
      const StringRef above = text.slice(start, head);
      const StringRef edited = text.slice(lineStart(text, head), text.find('\n', text.size() - tail));
      return endsInsideConditional(above) || edited.contains('#') ||
             ArchitectureTests::mayTellSides(text.slice(start, text.find("\n}", text.size() - tail)));
    });
  });
}

void OtherPasses::assess(const Scene& scene, const Texts& texts, Report& report) {
  const bool touchesTests = editTouchesPassTests(texts);
  ArchitectureTests tests = inClosedFiles_;
  for (auto& [file, text] : texts_) tests.scan(*(text = texts.at(file)));
  report.furtherArchitectures = tests.representatives(scene.settings().architectures);
  report.furtherArchitectures.erase(report.furtherArchitectures.begin());
  report.passesAreAlike = !tests.tellsSides() && report.furtherArchitectures.empty() && !usesTwoSidedLibrary(scene);

  const Scene host{hostJob_,    scene.program, scene.reach,         scene.places,    scene.names,
                   scene.flows, scene.syntax,  /*isComplete=*/true, scene.linkFaults};
  const std::size_t suspicions = countSuspicions(host, report.findings);
  if (!firstSuspicions_) firstSuspicions_ = suspicions;
  report.callsForOtherPasses = std::exchange(leniencies_, scene.program.leniencies) != scene.program.leniencies ||
                               suspicions != (report.passesAreAlike ? 0 : *firstSuspicions_);
  if (report.passesAreAlike) {
    hostSymbols_.reset();
    return;
  }
  UnitSymbols symbols(host);
  report.callsForOtherPasses |= touchesTests || symbols != hostSymbols_;
  hostSymbols_ = std::move(symbols);
}

}  // namespace cudals
