#pragma once

#include <vector>

#include <llvm/ADT/StringRef.h>

#include "analysis/base/links.h"
#include "analysis/project/settings.h"

namespace cudals {

constexpr llvm::StringLiteral noToolkitAdvice =
    "no CUDA toolkit was found, so only the calls between your own functions are checked; install CUDA, or just its "
    "headers (conda-forge's cuda-cudart-dev, cuda-crt and cuda-cccl), and set CUDA_PATH";

std::optional<Toolkit> toolkitAt(const std::string& root);

/// Finds CUDA's headers in `configured`, beside `compiler`, through the environment, or in the usual places.
/// `links` gets those on the way, such as /usr/local/cuda.
Toolkit findToolkit(const std::string& configured, llvm::StringRef compiler, Links& links);

/// What the toolkit's nvcc compiles for when the command names no target.
Architecture defaultArchitecture(const Toolkit& toolkit);

/// A target that has every feature which is not bound to one chip.
Architecture guessedArchitecture(const Toolkit& toolkit);

}  // namespace cudals
