#pragma once

#include <memory>

#include "analysis/facts/syntax.h"
#include "analysis/frontend/collect/collector.h"
#include "analysis/frontend/parse/tree_places.h"

namespace cudals {

std::unique_ptr<Syntax> makeSyntax(Compilation& compilation, Collector& collector, const TreePlaces& places);

}  // namespace cudals
