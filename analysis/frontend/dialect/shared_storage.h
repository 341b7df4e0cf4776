#pragma once

namespace cudals {

/// An attribute that gives a local static storage, which `__shared__` implies: a lambda uses it without a capture.
/// The keyword would not do, since the specifier may also stand on a member or a parameter.
constexpr const char* sharedStorageAttribute = "__cudals_shared_storage";

}  // namespace cudals
