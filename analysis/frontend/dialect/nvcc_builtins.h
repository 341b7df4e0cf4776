// What nvcc knows without any header, and the few places where the toolkit's headers rely on its leniency.
#pragma once

#include <string>

#include <clang/AST/Decl.h>
#include <clang/Lex/Token.h>

#include "analysis/project/settings.h"

namespace cudals {

/// Source text that declares nvcc's built-ins and includes cuda_runtime.h.
std::string nvccBuiltins(const Toolkit& toolkit);

/// Finishes what the text alone cannot say. To be called for each declaration at namespace scope as it is parsed.
/// `spaceSpecifiers` are all `host` and `device` attributes of the text, in order.
void adoptDeclaration(clang::Decl& declaration, llvm::ArrayRef<clang::Token> spaceSpecifiers);

/// The toolkit gives functions of the standard library a device side by declaring them again, but without `constexpr`.
/// Clang refuses those declarations, so the originals take their specifiers.
void passOnSpecifiers(const clang::FunctionDecl& refused, llvm::ArrayRef<clang::Token> spaceSpecifiers);

/// Gives the traits of extended lambdas their answer. To be called for each class as it is completed.
void answerLambdaTraits(clang::TagDecl& completed);

}  // namespace cudals
