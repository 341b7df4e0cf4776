#pragma once

#include <string>
#include <vector>

#include "analysis/facts/scene.h"
#include "analysis/model/outline.h"

namespace cudals {

/// The spaces of the file's lambdas, defaulted members and `constexpr` functions, where they are not written.
std::vector<Hint> spaceHints(const Scene& scene, const std::string& file);

}  // namespace cudals
