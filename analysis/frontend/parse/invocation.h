// Clang's options and predefined macros for one of nvcc's passes.
#pragma once

#include <memory>
#include <string>

#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/Preprocessor.h>

#include "analysis/project/settings.h"

namespace cudals {

/// The arguments that fix how the headers are read. They name neither the unit nor its text.
std::vector<std::string> clangArguments(const Job& job);

std::unique_ptr<clang::CompilerInvocation> makeInvocation(const Job& job, const std::string& mainFile);

/// What nvcc reads before the unit: its macros, its built-in declarations and cuda_runtime.h.
std::string preludeFor(const Job& job, const clang::CompilerInvocation& invocation);

/// Shows GCC's identity to the user's code and the toolkit, and Clang's own to the standard library, which would
/// otherwise use built-ins that only GCC has.
void installCompilerIdentity(clang::Preprocessor& preprocessor, const Job& job);

}  // namespace cudals
