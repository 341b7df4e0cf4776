#pragma once

#include <vector>

#include <clang/Lex/Preprocessor.h>

namespace cudals {

/// Where braces do not pair up, finds the culprits by their indentation, reports them, and adds or drops a `}`.
/// Otherwise one half-typed line would put all the code below it into the wrong scope.
void repairBraces(std::vector<clang::Token>& tokens, const clang::Preprocessor& preprocessor);

}  // namespace cudals
