// A precompiled header keeps macros, and loads each only when it is asked for. So what cudals wants to keep beside the
// tree is stored as macros with names of its own.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace cudals {

void storeTokens(clang::Preprocessor& preprocessor, llvm::StringRef name, llvm::ArrayRef<clang::Token> tokens);
/// Empty if nothing is stored under the name.
llvm::ArrayRef<clang::Token> storedTokens(clang::Preprocessor& preprocessor, llvm::StringRef name);

void storeText(clang::Preprocessor& preprocessor, llvm::StringRef name, llvm::StringRef text);
llvm::StringRef storedText(clang::Preprocessor& preprocessor, llvm::StringRef name);

}  // namespace cudals
