#include "analysis/rules/verdict.h"

#include <map>
#include <set>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

using llvm::StringRef;

constexpr std::size_t mostSteps = 12;

std::optional<Severity> severityOf(const Scene& scene, const Draft& draft) {
  if (draft.severity != Severity::Warning || draft.rule->isHazard) return draft.severity;
  const WarningSettings& warnings = scene.settings().warnings;
  // nvcc keeps quiet about system headers.
  if (warnings.allOff || (draft.site.spot.isValid() && !scene.places.isInUserCode(draft.site.spot)))
    return std::nullopt;
  if (!draft.warningNumber) return Severity::Warning;
  std::optional<WarningAction> action = scene.places.pragmaAction(draft.site.spot, *draft.warningNumber);
  if (const auto flagged = warnings.byNumber.find(*draft.warningNumber);
      !action && flagged != warnings.byNumber.end()) {
    action = flagged->second;
  }
  if (action == WarningAction::Suppress) return std::nullopt;
  if (action == WarningAction::Error || warnings.allAreErrors) return Severity::Error;
  return draft.onlyIfPromoted ? std::nullopt : std::optional(Severity::Warning);
}

/// `// cudals: ignore[a, b]` counts for its own line, or for the next if it stands alone.
bool isIgnored(const Scene& scene, const Range& range, StringRef rule) {
  const StringRef text = scene.places.textOf(range.file);
  const auto ignores = [&](StringRef line) {
    const StringRef list = line.split("cudals: ignore[").second.split(']').first;
    return llvm::any_of(llvm::split(list, ','), [&](StringRef id) { return id.trim() == rule; });
  };
  const std::size_t start = lineStart(text, range.begin);
  const StringRef above = start > 0 ? lineAt(text, start - 1).ltrim() : "";
  return ignores(lineAt(text, range.begin)) || (above.starts_with("/") && ignores(above));
}

/// Adds a remark for each piece of code that no rule has seen all of. It is no fault, so it is no registered rule.
void addUnreadCode(const Scene& scene, std::deque<Draft>& drafts) {
  static const Rule notChecked{.id = notCheckedId};
  for (const UnreadCode& each : scene.program.unread) {
    drafts.push_back({.rule = &notChecked,
                      .severity = Severity::Information,
                      .site = {each.spot, each.function},
                      .message = each.message,
                      .instantiations = each.instantiations});
  }
}

std::string describeStep(const Scene& scene, const Step& step) {
  const std::string callee = scene.title(step.call->callee);
  const std::string caller = scene.title(step.caller);
  switch (step.call->kind) {
    case CallKind::Launch:
      return compose("{0} launches {1} here", caller, callee);
    case CallKind::Address:
      return compose("{0} names {1} here", caller, callee);
    case CallKind::VirtualTable:
      return compose("{0} puts {1} in the object's virtual table", caller, callee);
    case CallKind::Definition:
      return compose("{0} defines {1} here", caller, callee);
    default:
      return compose("{0} calls {1} here", caller, callee);
  }
}

/// Places one draft. Its trail is the way from the fault out to the code that asks for it.
class Placement {
 public:
  Placement(const Scene& scene, const Draft& draft) : scene_(scene), places_(scene.places), draft_(draft) {
    trail_.push_back(draft.site.spot);
    for (const SpotNote& each : draft.instantiations) trail_.push_back(each.spot);
    if (draft.site.within) path_ = scene.reach.pathTo(*draft.site.within);
    for (const Step& step : path_) trail_.push_back(step.call->spot);
    range_ = firstWhere([&](Spot spot, const Range&) { return places_.isInUserCode(spot); });
  }

  [[nodiscard]] const Range& range() const { return range_; }

  [[nodiscard]] Finding finding(Severity severity) const {
    Finding finding{draft_.rule->id.str(), severity, range_, draft_.message};
    const auto addNote = [&](Spot spot, std::string message) {
      const std::optional<Range> place = places_.locate(spot);
      if (place && *place != range_) finding.notes.push_back({*place, std::move(message)});
    };
    addNote(draft_.site.spot, "the fault shows here, inside the library");
    // nvcc blames the line on which a macro starts.
    const Spot macro = places_.expansionOf(draft_.site.spot);
    const std::optional<Range> start = macro != draft_.site.spot ? places_.locate(macro) : std::nullopt;
    if (start && start->file == range_.file && start->begin < lineStart(places_.textOf(range_.file), range_.begin)) {
      addNote(macro, "in an argument of this macro");
    }
    for (const SpotNote& note : draft_.notes) addNote(note.spot, note.message);
    llvm::append_range(finding.notes, draft_.notesInOtherUnits);
    // A long way through a library says little: beyond the first steps, only the user's own are shown.
    std::size_t steps = 0;
    const auto isWorthShowing = [&](Spot spot) {
      ++steps;
      return steps <= 3 || (places_.isInUserCode(spot) && (steps <= mostSteps || places_.isInOpenFile(spot)));
    };
    for (const SpotNote& each : draft_.instantiations) {
      if (isWorthShowing(each.spot)) addNote(each.spot, each.message);
    }
    for (const Step& step : path_) {
      if (isWorthShowing(step.call->spot)) addNote(step.call->spot, describeStep(scene_, step));
    }
    const std::string& unit = scene_.settings().unit;
    if (range_.file != unit) finding.entry = firstWhere([&](Spot, const Range& place) { return place.file == unit; });
    return finding;
  }

 private:
  /// Failing the trail, the #include that brings in its end; failing that, the unit's first line.
  [[nodiscard]] Range firstWhere(llvm::function_ref<bool(Spot, const Range&)> suits) const {
    const auto tried = [&](Spot spot) {
      const std::optional<Range> place = places_.locate(spot);
      return place && suits(spot, *place) ? place : std::nullopt;
    };
    for (const Spot spot : trail_) {
      if (const auto place = tried(spot)) return *place;
    }
    for (Spot spot = trail_.back(); spot.isValid(); spot = places_.includeOf(spot)) {
      if (const auto place = tried(spot)) return wholeLine(place->file, place->begin);
    }
    return wholeLine(scene_.settings().unit, 0);
  }

  [[nodiscard]] Range wholeLine(const std::string& file, std::uint32_t offset) const {
    const StringRef text = places_.textOf(file);
    const StringRef line = lineAt(text, offset);
    return {file, static_cast<std::uint32_t>(line.begin() - text.begin()),
            static_cast<std::uint32_t>(line.end() - text.begin())};
  }

  const Scene& scene_;
  const Places& places_;
  const Draft& draft_;
  std::vector<Step> path_;
  std::vector<Spot> trail_;
  Range range_;
};

}  // namespace

std::vector<PlacedFinding> verdictOn(const Scene& scene) {
  // Of the findings of a rule at one place the gravest stays. Among equals the choice must depend on the text alone,
  // and Clang's errors come in the order of the edits.
  struct Best {
    Severity severity;
    Draft* draft;
  };
  std::map<std::pair<Range, StringRef>, Best> best;
  std::deque<Draft> drafts = Findings(scene).take();
  addUnreadCode(scene, drafts);
  for (Draft& draft : drafts) {
    const std::optional<Severity> severity = severityOf(scene, draft);
    if (!severity ||
        (draft.needsOpenFile && severity != Severity::Error && !scene.places.isInOpenFile(draft.site.spot)))
      continue;
    const auto [known, isNew] = best.try_emplace({Placement(scene, draft).range(), draft.rule->id}, *severity, &draft);
    const auto rank = [&](const Best& each) {
      const auto within = each.draft->site.within;
      return std::pair(each.severity, within ? scene.reach.orderOf(*within) : 0);
    };
    if (const Best candidate{*severity, &draft}; !isNew && rank(candidate) < rank(known->second))
      known->second = candidate;
  }
  std::set<Range> errors;
  for (const auto& [key, chosen] : best) {
    if (chosen.severity == Severity::Error) errors.insert(key.first);
  }
  std::erase_if(
      best, [&](const auto& each) { return each.second.draft->rule->isHazard && errors.contains(each.first.first); });
  std::vector<PlacedFinding> placed;
  for (auto& [key, chosen] : best) {
    const auto level = scene.settings().ruleLevels.find(key.second.str());
    if (level != scene.settings().ruleLevels.end()) {
      if (level->second == RuleLevel::Off) continue;
      // What nvcc does not report yet stays information.
      if (chosen.severity != Severity::Information) chosen.severity = static_cast<Severity>(level->second);
    }
    if (isIgnored(scene, key.first, key.second)) continue;
    placed.push_back({Placement(scene, *chosen.draft).finding(chosen.severity), std::move(chosen.draft->fixes)});
  }
  return placed;
}

}  // namespace cudals
