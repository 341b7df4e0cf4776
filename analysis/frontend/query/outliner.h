#pragma once

#include "analysis/frontend/collect/collector.h"
#include "analysis/frontend/parse/tree_places.h"
#include "analysis/model/outline.h"

namespace cudals {

/// The names in a file and the hints for its launches, or with an offset just the name there.
/// Nothing for a file that the unit does not read.
std::optional<Outline> outlineOf(const std::string& file, std::optional<std::uint32_t> offset, Compilation& compilation,
                                 const Collector& collector, const TreePlaces& places);

}  // namespace cudals
