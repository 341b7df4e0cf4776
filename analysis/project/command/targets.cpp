#include "analysis/project/command/targets.h"

#include <array>
#include <climits>

#include "analysis/base/text.h"
#include "analysis/project/toolkit/toolkit.h"

namespace cudals {
namespace {

using llvm::StringRef;

struct Generation {
  unsigned number;
  /// Releases of the toolkit, with 128 for 12.8.
  unsigned since = 0;
  unsigned until = UINT_MAX;
};

constexpr auto generations = std::to_array<Generation>({
    {35, 0, 120},
    {37, 0, 120},
    {50, 0, 130},
    {52, 0, 130},
    {53, 0, 130},
    {60, 0, 130},
    {61, 0, 130},
    {62, 0, 130},
    {70, 0, 130},
    {72, 0, 130},
    {75},
    {80},
    {86},
    {87},
    {88, 130},
    {89},
    {90},
    {100, 128},
    {101, 128, 130},
    {103, 129},
    {110, 130},
    {120, 128},
    {121, 129},
});

unsigned releaseOf(const Toolkit& toolkit) { return toolkit.major * 10 + std::min(toolkit.minor, 9U); }

void sortArchitectures(BuildSettings& settings) {
  llvm::sort(settings.architectures);
  settings.architectures.erase(llvm::unique(settings.architectures), settings.architectures.end());
}

}  // namespace

void Targets::addGenerated(StringRef pair) {
  const std::vector<StringRef> words = wordsOf(pair);
  const auto architecture = llvm::find(words, "arch");
  if (words.end() - architecture < 2) return;
  std::vector<std::string> codes(words.begin(), architecture);
  codes.insert(codes.end(), architecture + 2, words.end());
  add(architecture[1], codes);
}

void Targets::add(StringRef architecture, const std::vector<std::string>& codes) {
  isNative_ |= architecture == "native";
  const std::optional<Architecture> source = Architecture::parse(architecture);
  if (!source) return;
  std::vector<Architecture>& chips = chips_[*source];
  for (const StringRef code : codes) {
    if (const auto chip = code.starts_with("compute_") ? std::nullopt : Architecture::parse(code))
      chips.push_back(*chip);
  }
}

void Targets::applyTo(BuildSettings& settings) {
  if (architecture_.starts_with("all")) settings.allTargets = architecture_;
  if (codes_.empty()) {
    codes_ = {architecture_};
    // Alone, -arch=sm_90a stands for compute_90 as well.
    if (Architecture::parse(architecture_)) add(StringRef(architecture_).rtrim("af"), codes_);
  }
  add(architecture_, codes_);
  settings.architectureIsGuess |= isNative_;
  for (const auto& [source, chips] : chips_) {
    settings.architectures.push_back(source);
    llvm::append_range(settings.chips[source], chips);
  }
  sortArchitectures(settings);
}

void addAllTargets(BuildSettings& settings) {
  if (settings.allTargets.empty()) return;
  const unsigned release = releaseOf(settings.toolkit);
  for (const auto& [number, since, until] : generations) {
    if (release < since || release >= until) continue;
    if (settings.allTargets == "all" || number % 10 == 0 || number == oldestArchitecture(settings.toolkit).number)
      settings.architectures.push_back({number});
  }
  sortArchitectures(settings);
}

Architecture oldestArchitecture(const Toolkit& toolkit) {
  return {llvm::find_if(generations, [&](const Generation& each) { return releaseOf(toolkit) < each.until; })->number};
}

bool isWithdrawn(Architecture target, const Toolkit& toolkit) {
  return llvm::any_of(generations, [&](const Generation& each) {
    return each.number == target.number && each.until <= releaseOf(toolkit);
  });
}

}  // namespace cudals
