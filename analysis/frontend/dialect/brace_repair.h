#pragma once

#include <vector>

#include <clang/Lex/Preprocessor.h>
#include <clang/Parse/Parser.h>

namespace cudals {

/// Where braces or brackets do not pair up, finds the culprits, mostly by their indentation, reports them, and mends
/// the tokens. Otherwise one half-typed line would put all the code below it into the wrong scope.
void repairBraces(std::vector<clang::Token>& tokens, const clang::Preprocessor& preprocessor);

}  // namespace cudals
