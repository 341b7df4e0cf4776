#include "analysis/driver/other_passes.h"

#include "analysis/rules/verdict.h"

namespace cudals {
namespace {

/// The toolkit's templates for both sides, as Thrust's are, take other branches on the host.
bool usesTwoSidedToolkitCode(const Scene& scene) {
  return llvm::any_of(scene.reach.live(), [&](FunctionId id) {
    const Function& function = scene.function(id);
    return !function.isExamined && function.isInstantiation && function.isDefined &&
           function.space == Space::HostDevice && function.reason != SpaceReason::Builtin;
  });
}

/// Calls `use` with the device's facts as if they were the host's.
template <typename Use>
auto asHost(const Scene& device, Use use) {
  Job job = device.job;
  job.pass = {};
  return use(Scene{job, device.program, device.reach, device.places, device.names, device.flows, device.syntax,
                   /*isComplete=*/true, device.linkFaults});
}

}  // namespace

std::size_t countHostSuspicions(const Scene& device, const std::vector<Finding>& shown) {
  const auto isNews = [&](const PlacedFinding& placed) {
    return llvm::none_of(shown, [&](const Finding& each) {
      return each.range == placed.finding.range && each.severity <= placed.finding.severity;
    });
  };
  // The host pass reads templates that nothing uses, and does not merge declarations.
  const auto waits = [&](const CompilerError& error) {
    return error.outermost && device.function(*error.outermost).isPattern &&
           !device.reach.isInstantiated(*error.outermost);
  };
  const auto isMerged = [&](FunctionId id) { return device.function(id).reason == SpaceReason::Merged; };
  return llvm::count_if(asHost(device, verdictOn), isNews) + llvm::count_if(device.program.errors, waits) +
         llvm::count_if(device.reach.liveInUserCode(), isMerged);
}

void OtherPasses::assess(const Scene& scene, const PassDifferences& differences, Report& report) {
  report.passesAreAlike = !differences.onHost && differences.targets.empty() && !usesTwoSidedToolkitCode(scene);
  const std::size_t suspicions = countHostSuspicions(scene, report.findings);
  if (!firstSuspicions_) firstSuspicions_ = suspicions;
  report.callsForOtherPasses = std::exchange(revision_, differences.revision) != differences.revision ||
                               suspicions != (report.passesAreAlike ? 0 : *firstSuspicions_);
  if (report.passesAreAlike) {
    hostSymbols_.reset();
    return;
  }
  // A template that is instantiated anew may hold code that differs.
  for (const FunctionId id : scene.reach.liveExamined()) {
    if (scene.function(id).isInstantiation && !scene.function(id).isLambda)
      report.callsForOtherPasses |= instantiations_.insert(id).second;
  }
  UnitSymbols symbols = asHost(scene, [](const Scene& host) { return UnitSymbols(host); });
  report.callsForOtherPasses |= symbols != hostSymbols_;
  hostSymbols_ = std::move(symbols);
}

}  // namespace cudals
