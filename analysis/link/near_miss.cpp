#include "analysis/link/near_miss.h"

#include <llvm/Support/Path.h>

#include "analysis/base/text.h"

namespace cudals {
namespace {

enum class Why : std::uint8_t {
  NotCuda,
  NotRelocatable,
  OtherSide,
  Inline,
  Private,
  NotExternC,
  ExternC,
  NotInstantiated,
  OutsideScope,
  OtherSignature
};

bool isEmitted(const Definition& definition) {
  return definition.binding == Binding::Strong || definition.binding == Binding::Weak;
}

std::optional<Why> whyNot(const Definition& definition, const BuildSettings& definer, const Need& need) {
  const Symbol& has = definition.symbol;
  const Symbol& wanted = need.symbol;
  if (has.key == wanted.key) {
    if (!isEmitted(definition)) return Why::Inline;
    if (need.onDevice && !definer.isCuda) return Why::NotCuda;
    return need.onDevice && definition.onDevice ? Why::NotRelocatable : Why::OtherSide;
  }
  if (has.name != wanted.name) {
    const auto parameters = [](const Symbol& symbol) {
      return llvm::StringRef(symbol.declaration).split('(').second.rsplit(')').first;
    };
    const bool lacksScope = definition.binding == Binding::Strong && wanted.name.ends_with("::" + has.name) &&
                            parameters(has) == parameters(wanted) &&
                            llvm::sys::path::stem(definition.place.file) == llvm::sys::path::stem(need.declaredIn);
    return lacksScope ? std::optional(Why::OutsideScope) : std::nullopt;
  }
  if (definition.binding == Binding::Template)
    return wanted.isInstantiation ? std::optional(Why::NotInstantiated) : std::nullopt;
  // A header may define some overloads and leave others to a library.
  if (definition.place.file != definer.unit || has.isInstantiation) return std::nullopt;
  const bool isSame = has.declaration == wanted.declaration;
  if (definition.binding == Binding::Private) return isSame ? std::optional(Why::Private) : std::nullopt;
  if (isSame && has.isExternC != wanted.isExternC) return has.isExternC ? Why::ExternC : Why::NotExternC;
  // A C++ function may well wrap a library's C function of the same name.
  if (wanted.isExternC || definition.binding != Binding::Strong) return std::nullopt;
  return Why::OtherSignature;
}

std::string explain(Why why, const Definition& definition, const BuildSettings& definer, const Need& need) {
  const std::string& name = need.symbol.name;
  const llvm::StringRef file = llvm::sys::path::filename(definition.place.file);
  const llvm::StringRef unit = llvm::sys::path::filename(definer.unit);
  switch (why) {
    case Why::NotCuda:
      return compose(
          "'{0}' has no device code: it is defined in {1}, which only the host compiler reads; move it to a .cu file "
          "or a header",
          name, unit);
    case Why::NotRelocatable:
      return compose(
          "'{0}' is defined in {1}, which is compiled without -rdc=true, so other units cannot reach its device code",
          name, unit);
    case Why::OtherSide:
      return compose("{0} defines '{1}' only for the {2}", file, name,
                     need.onDevice ? "host; its definition needs __device__" : "device");
    case Why::Inline:
      return compose(
          "'{0}' is inline, so its definition in {1} serves only that unit; move it to a header, or remove 'inline'",
          name, file);
    case Why::Private:
      return compose("the '{0}' in {1} is static or in an unnamed namespace, so other units cannot use it", name, file);
    case Why::ExternC:
      return compose(R"('{0}' is declared without extern "C", but {1} defines it as a C function)", name, file);
    case Why::NotExternC:
      return compose(R"('{0}' is declared extern "C", but {1} defines it without that)", name, file);
    case Why::NotInstantiated:
      return compose("no unit instantiates '{0}'; instantiate it in {1}, or move the template to a header",
                     need.symbol.declaration, file);
    case Why::OutsideScope:
      return compose("no unit defines '{0}'; the definition in {1} is of a separate '{2}', as it lacks the scope", name,
                     file, definition.symbol.name);
    case Why::OtherSignature:
      break;
  }
  return compose("no unit defines '{0}'; {1} defines '{2}'", need.symbol.declaration, file,
                 definition.symbol.declaration);
}

}  // namespace

bool serves(const Definition& definition, const BuildSettings& definer, const Need& need) {
  if (definition.symbol.key != need.symbol.key || !isEmitted(definition)) return false;
  if (!need.onDevice) return definition.onHost;
  // A file that no command describes may be compiled as CUDA whatever its name.
  return definer.described ? definition.onDevice && definer.relocatable : definition.onDevice || !definer.isCuda;
}

std::optional<NearMiss> nearMiss(const Definition& definition, const BuildSettings& definer, const Need& need) {
  const std::optional<Why> why = whyNot(definition, definer, need);
  if (!why) return std::nullopt;
  LinkFault fault{.kind = why == Why::ExternC ? LinkFault::Kind::LacksExternC : LinkFault::Kind::Undefined,
                  .key = need.symbol.key,
                  .onDevice = need.onDevice,
                  .message = explain(*why, definition, definer, need),
                  .notes = {{definition.place, "it is defined here"}}};
  // Constructors, destructors and operators are written in ways of their own.
  if (why == Why::NotInstantiated && definition.end &&
      !llvm::StringRef(need.symbol.name).contains(need.symbol.word + "::") &&
      !llvm::StringRef(need.symbol.name).contains("operator")) {
    const char* specifier = need.symbol.kind == SymbolKind::Kernel ? "__global__ " : "";
    fault.fixes.push_back({compose("Instantiate it in {0}", llvm::sys::path::filename(definition.place.file)),
                           FixSafety::NeedsReview,
                           {{*definition.end, compose("\ntemplate {0}{1};", specifier, need.symbol.declaration)}}});
  }
  return NearMiss{static_cast<unsigned>(*why), std::move(fault), *why >= Why::Private};
}

}  // namespace cudals
