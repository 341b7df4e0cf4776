#pragma once

#include "analysis/fixes/editing.h"

namespace cudals {

/// Casts the arguments of a call so that it selects an overload which the caller's side has, losing no precision.
Fixes castToSelectOverload(const Scene& scene, const CallShape& call, Space caller);

/// Converts the half-precision operand of an operator to the type of the other.
Fixes castHalfOperand(const Scene& scene, const CompilerError& error);

/// Whether code in `caller` may use the overload.
bool isAvailable(const Overload& overload, Space caller);

}  // namespace cudals
