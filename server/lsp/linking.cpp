#include "server/lsp/linking.h"

namespace cudals {

void Linking::unitCompleted(OpenUnit& unit) {
  if (unit.checker->takeLinkageChange()) {
    outdate();
  } else if (llvm::any_of(pool_.units(), [](const auto& each) { return !each.second.linkFaults.empty(); })) {
    // They may point into this unit's text.
    refresh();
  }
}

void Linking::outdate() {
  ++changes_;
  linked_.clear();
  refresh();
}

void Linking::refresh() {
  linksAgain_ = std::exchange(isLinking_, true);
  if (linksAgain_) return;
  std::erase_if(known_, [&](const auto& each) { return !pool_.units().contains(each.first); });
  for (const auto& [name, unit] : pool_.units()) {
    // Under other settings, the unit has other symbols.
    if (known_[name].settings != unit.checker->settings()) known_[name] = {unit.checker->settings()};
    if (unit.checker->isComplete()) known_[name].linkage = std::make_shared<const Linkage>(unit.checker->linkage());
  }
  index_.link(texts_, known_, [this, changes = changes_](const LinkFaults& faults) {
    isLinking_ = false;
    for (auto& [name, unit] : pool_.units()) {
      const auto found = faults.find(name);
      if (found == faults.end() || changes != changes_ || known_.at(name).settings != unit.checker->settings())
        continue;
      linked_.insert(name);
      if (std::exchange(unit.linkFaults, found->second) != found->second) pool_.outdate(unit);
    }
    if (linksAgain_) refresh();
    onLinked_();
  });
}

bool Linking::dependsOnOthers(const OpenUnit& unit) const {
  const auto known = known_.find(unit.checker->settings().unit);
  return !unit.linkFaults.empty() ||
         (known != known_.end() && known->second.linkage != nullptr && !known->second.linkage->needs.empty());
}

bool Linking::isLinked(const OpenUnit& unit) const {
  // An edit to another unit may be about to add or remove a definition.
  return linked_.contains(unit.checker->settings().unit) && (!dependsOnOthers(unit) || pool_.isComplete());
}

}  // namespace cudals
