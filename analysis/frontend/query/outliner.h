#pragma once

#include <optional>

#include "analysis/facts/inspector.h"
#include "analysis/frontend/collect/collector.h"
#include "analysis/model/outline.h"

namespace cudals {

/// The names in one of the unit's files, or with a valid `token` just those there, and the hints for launches.
Outline makeOutline(const SourceFile& file, clang::SourceLocation token, Compilation& compilation,
                    const Collector& collector, const Inspector& inspector);

}  // namespace cudals
