// Definitions that were probably meant to serve a need, and why they do not.
#pragma once

#include <optional>

#include "analysis/model/linkage.h"
#include "analysis/project/settings.h"

namespace cudals {

bool serves(const Definition& definition, const BuildSettings& definer, const Need& need);

struct NearMiss {
  /// The likelier explanation has the lower rank.
  unsigned rank = 0;
  LinkFault fault;
  /// It may be a function of its own, and the wanted one lie in a library or behind a macro.
  bool mayBeAnother = false;
};

/// For a definition that does not serve the need.
std::optional<NearMiss> nearMiss(const Definition& definition, const BuildSettings& definer, const Need& need);

}  // namespace cudals
