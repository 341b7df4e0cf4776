#include "analysis/model/outline.h"

#include <algorithm>
#include <array>

namespace cudals {

llvm::StringRef spelling(Side side) {
  constexpr std::array spellings = {"", "__host__", "__device__", "__host__ __device__", "__global__"};
  return spellings.at(static_cast<std::size_t>(side));
}

void Outline::add(const Outline& other) {
  const auto shift = static_cast<std::uint32_t>(named.size());
  const std::vector<Occurrence> own = occurrences;
  named.insert(named.end(), other.named.begin(), other.named.end());
  for (Occurrence each : other.occurrences) {
    if (std::ranges::binary_search(own, each.begin, {}, &Occurrence::begin)) continue;
    each.named += shift;
    if (each.within != Occurrence::outside) each.within += shift;
    occurrences.push_back(each);
  }
  std::ranges::stable_sort(occurrences, {}, &Occurrence::begin);
}

}  // namespace cudals
