// The leniencies in conversions.
#pragma once

#include "analysis/frontend/errors/leniency.h"

namespace cudals {

/// A zero of some integer type, as in `(size_t)0`, stands for a null pointer.
Judgement castZero(const Evidence& evidence);
/// An initialisation or assignment adds an inner qualifier, or takes a function for data.
Judgement laxPointer(const Evidence& evidence);
/// The same for an argument. `FailedCall` judges the rest of the call, and finds the repair.
Judgement laxArgument(const Evidence& evidence);
Judgement zeroOrderedWithPointer(const Evidence& evidence);
Judgement rowsOfVariableLength(const Evidence& evidence);
Judgement laxCast(const Evidence& evidence);
Judgement constantDataAsFunction(const Evidence& evidence);
Judgement truncatedPointer(const Evidence& evidence);
/// nvcc adds a number to a `void*`, but not the other way round, and does not increment one.
Judgement arithmeticOnVoid(const Evidence& evidence);
Judgement falseAsPointer(const Evidence& evidence);
/// Clang takes no initialiser for an array of variable length.
Judgement listForVariableLength(const Evidence& evidence);

}  // namespace cudals
