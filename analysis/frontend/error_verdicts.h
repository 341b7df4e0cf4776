// Where Clang and nvcc judge the same C++ differently.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Sema/Sema.h>

#include "analysis/build/settings.h"
#include "analysis/facts/program.h"

namespace cudals {

void enableWarningsOfNvcc(clang::DiagnosticsEngine& engine, const BuildSettings& settings);

/// False where nvcc accepts the code. Where it only warns, sets the warning's number in `error`.
bool isVerdictOfNvcc(const clang::Diagnostic& diagnostic, clang::DiagnosticsEngine::Level level, const clang::Sema& sema,
                     const Job& job, CompilerError& error);

}  // namespace cudals
