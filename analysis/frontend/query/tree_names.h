// The names under which messages and the linker know functions and variables, and the layouts that launches rely on.
#pragma once

#include <memory>

#include "analysis/facts/names.h"
#include "analysis/frontend/collect/collector.h"

namespace cudals {

std::unique_ptr<Names> makeNames(const Collector& collector, const BuildSettings& settings);

}  // namespace cudals
