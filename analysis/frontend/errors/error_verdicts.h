// Where Clang and nvcc judge the same C++ differently.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Sema/Sema.h>

#include "analysis/facts/program.h"
#include "analysis/project/settings.h"

namespace cudals {

template <typename Pointee>
const Pointee* argumentOf(const clang::Diagnostic& diagnostic, unsigned index) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang stores the arguments as integers
  return reinterpret_cast<const Pointee*>(diagnostic.getRawArg(index));
}

inline clang::QualType typeArgumentOf(const clang::Diagnostic& diagnostic, unsigned index) {
  return clang::QualType::getFromOpaquePtr(argumentOf<void>(diagnostic, index));
}

void enableWarningsOfNvcc(clang::DiagnosticsEngine& engine, const BuildSettings& settings);

enum class Outcome : std::uint8_t {
  Reported,
  /// nvcc accepts the code, and Clang reads on as if it did too.
  Accepted,
  /// nvcc accepts the code, but Clang has misread it, so nothing that it says of the function can be trusted.
  Misread,
};

/// Where nvcc only warns, it sets the warning's number in `error`.
Outcome outcomeOf(const clang::Diagnostic& diagnostic, clang::DiagnosticsEngine::Level level, const clang::Sema& sema,
                  const Job& job, CompilerError& error);

/// Whether the reason that a note gives for an error is one that nvcc does not mind.
bool excusesError(const clang::Diagnostic& note, const clang::Sema& sema, const Job& job);

}  // namespace cudals
