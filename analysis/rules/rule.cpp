#include "analysis/rules/rule.h"

namespace cudals {
namespace {

std::vector<Rule>& registry() {
  static std::vector<Rule> rules;
  return rules;
}

bool runsIn(const Rule& rule, const Job& job) {
  const Passes passes = rule.passes;
  if (job.settings.isOpenCl) return passes == Passes::OpenCl || rule.coversOpenCl;
  if (rule.needsToolkit && !job.settings.toolkit.found()) return false;
  if (passes == Passes::All || !job.settings.isCuda) return passes == Passes::All || passes == Passes::Cpp;
  return passes == Passes::Both || passes == (job.pass.isDevice() ? Passes::Device : Passes::Host);
}

}  // namespace

RegisteredRule::RegisteredRule(const Rule& rule) noexcept {
  std::vector<Rule>& rules = registry();
  rules.insert(llvm::partition_point(rules, [&](const Rule& other) { return other.id < rule.id; }), rule);
}

llvm::ArrayRef<Rule> allRules() { return registry(); }

std::vector<std::string> allRuleIds() {
  const auto ids = llvm::map_range(allRules(), [](const Rule& rule) { return rule.id.str(); });
  return {ids.begin(), ids.end()};
}

Findings::Findings(const Scene& scene) : scene_(scene) {
  // An error in a library fails the build as well, whereas its hazards are its maker's affair.
  Scene withLibraries = scene;
  withLibraries.coversLibraries = true;
  for (const Turn turn : {Turn::First, Turn::Second, Turn::Last}) {
    for (const Rule& rule : allRules()) {
      rule_ = &rule;
      if (rule.turn == turn && runsIn(rule, scene.job)) rule.check(rule.isHazard ? scene : withLibraries, *this);
    }
  }
}

Draft& Findings::add(Severity severity, Site site, std::string message) {
  return drafts_.emplace_back(Draft{.rule = rule_, .severity = severity, .site = site, .message = std::move(message)});
}

Draft& Findings::warning(std::optional<unsigned> number, Site site, std::string message) {
  Draft& draft = add(Severity::Warning, site, std::move(message));
  draft.warningNumber = number;
  return draft;
}

void Findings::eachCompilerError(llvm::function_ref<void(const CompilerError&)> visit) const {
  for (const CompilerError& error : scene_.program.errors) {
    if (!reported_.contains(&error)) visit(error);
  }
}

Draft& Findings::report(const CompilerError& error, std::string message) {
  reported_.insert(&error);
  Draft& draft =
      add(error.warningNumber ? Severity::Warning : Severity::Error, {error.spot, error.function}, std::move(message));
  const bool isInUnusedTemplate =
      error.outermost && scene_.function(*error.outermost).isPattern && !scene_.reach.isInstantiated(*error.outermost);
  // Other people's templates are known to pass nvcc, which checks less in them than Clang does.
  if (isInUnusedTemplate && !error.warningNumber &&
      (error.waitsForInstantiation || !scene_.isInWorkspace(error.spot))) {
    draft.severity = Severity::Information;
  }
  draft.needsOpenFile = true;
  draft.warningNumber = error.warningNumber;
  draft.onlyIfPromoted = error.onlyIfPromoted;
  draft.notes = error.notes;
  draft.instantiations = error.instantiations;
  return draft;
}

Draft& Findings::report(const LinkFault& fault, Site site) {
  Draft& draft = add(fault.severity, site, fault.message);
  draft.notesInOtherUnits = fault.notes;
  return draft;
}

std::optional<std::string> complaintAbout(const Construct& construct, llvm::ArrayRef<Complaint> complaints) {
  for (const Complaint& complaint : complaints) {
    if (complaint.kind != construct.kind) continue;
    const auto [before, after] = complaint.message.split("{0}");
    return before.size() == complaint.message.size() ? before.str() : before.str() + construct.name + after.str();
  }
  return std::nullopt;
}

}  // namespace cudals
