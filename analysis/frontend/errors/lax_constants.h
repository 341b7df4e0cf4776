// The leniencies in constant expressions. Clang gives the reason for such an error in a note.
#pragma once

#include "analysis/frontend/errors/leniency.h"

namespace cudals {

Judgement foldedAnyway(const Evidence& evidence);
/// The note names a `const` number whose initialiser nvcc works out.
Judgement foldedVariable(const Evidence& evidence);
/// Clang works out these functions only under their built-in names.
Judgement foldedLibraryCall(const Evidence& evidence);
Judgement staticMemberOfThis(const Evidence& evidence);
Judgement staticMemberOfVariable(const Evidence& evidence);
/// In `__launch_bounds__(policy().threads)`, Clang wants the member's address to be the constant.
Judgement memberOfTemporaryAsBound(const Evidence& evidence);
/// An inner function uses a constant of the outer one that it has not captured.
Judgement withoutCapture(const Evidence& evidence);
/// The host compiler allows that only for a `constexpr` object of a class.
Judgement objectWithoutCapture(const Evidence& evidence);

}  // namespace cudals
