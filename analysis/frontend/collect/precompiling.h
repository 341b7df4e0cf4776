// Which prefix of a unit is worth precompiling, and what is stored of it.
#pragma once

#include "analysis/facts/places.h"
#include "analysis/frontend/collect/collector.h"

namespace cudals {

std::vector<std::string> prefixesWantedBy(Compilation& compilation, const Places& places);

/// For a complete compilation from `parsePrefix`.
void storeAsPrefix(Compilation& compilation, Collector& collector, const Places& places, const std::string& prefix,
                   const std::vector<Finding>& findings);

}  // namespace cudals
