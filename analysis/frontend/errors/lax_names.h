// The leniencies in names and declarations, most of them in templates.
#pragma once

#include "analysis/frontend/errors/leniency.h"

namespace cudals {

/// nvcc reads `name<1>(x)` anew when it instantiates the template. Before that, it has to make sense as two
/// comparisons.
Judgement missingTemplateKeyword(const Evidence& evidence);
/// Without the keyword `template`, Clang has read `::name<1>(x)` as two comparisons.
Judgement readAsComparisons(const Evidence& evidence);
/// After `typename`, the keyword `template` may be left out.
Judgement followsTypename(const Evidence& evidence);
Judgement needlessTemplateKeyword(const Evidence& evidence);
/// Without the keyword `typename`, Clang has read the cast `T::Type(x)` as a call.
Judgement castReadAsCall(const Evidence& evidence);
/// In `List<T>::Node List<T>::first()`, nvcc looks the type up in the member's own class.
Judgement namesOwnClass(const Evidence& evidence);
Judgement classKeyOnAlias(const Evidence& evidence);
Judgement memberOfDependentBase(const Evidence& evidence);
Judgement namesOperator(const Evidence& evidence);
Judgement memberOfOwnTemplate(const Evidence& evidence);
Judgement defaultNamesMember(const Evidence& evidence);
Judgement inInnerBlock(const Evidence& evidence);
Judgement inTemplate(const Evidence& evidence);
Judgement inInitializerOfTemplate(const Evidence& evidence);
/// The toolkit's headers do it, and nvcc allows them to.
Judgement inSystemHeader(const Evidence& evidence);
/// The host's pass does not instantiate the bodies of device lambdas.
Judgement inInstantiatedDeviceLambda(const Evidence& evidence);
/// GCC takes `auto` as the type of a parameter before C++20 too.
Judgement autoParameter(const Evidence& evidence);
Judgement namesClass(const Evidence& evidence);
Judgement namesMain(const Evidence& evidence);
Judgement narrowingIsAllowed(const Evidence& evidence);
/// A braced list, whose type shows as `void`, is assigned to the class itself.
Judgement bracedListAssigned(const Evidence& evidence);

}  // namespace cudals
