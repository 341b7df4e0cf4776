// The few of Clang's warnings that stand for an error or a warning of nvcc. All others stay off.
#pragma once

#include <clang/Sema/Sema.h>

#include "analysis/facts/program.h"
#include "analysis/project/settings.h"

namespace cudals {

void enableWarningsOfNvcc(clang::DiagnosticsEngine& engine, const BuildSettings& settings);

/// Whether nvcc would say the same, leniencies aside. Where it only warns, this sets the warning's number in `error`.
bool isSaidByNvcc(const clang::Diagnostic& diagnostic, clang::DiagnosticsEngine::Level level, const clang::Sema& sema,
                  CompilerError& error);

}  // namespace cudals
