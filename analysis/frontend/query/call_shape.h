// A call's arguments beside the overloads that it could choose from.
#pragma once

#include <clang/AST/Decl.h>

#include "analysis/facts/syntax.h"

namespace cudals {

/// The call whose callee is named at `spot`, in the body of `caller`.
std::optional<CallShape> findCall(const clang::Decl& caller, Spot spot, bool devicePass);

}  // namespace cudals
