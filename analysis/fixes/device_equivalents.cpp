#include "analysis/fixes/device_equivalents.h"

#include <array>

#include <llvm/Support/FileSystem.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"

namespace cudals {
namespace {

using llvm::StringRef;

struct Equivalent {
  llvm::StringLiteral name;
  /// Below cuda/std.
  llvm::StringLiteral header;
};

constexpr auto equivalents = std::to_array<Equivalent>({
    {"numeric_limits", "limits"},
    {"swap", "utility"},
    {"exchange", "utility"},
    {"as_const", "utility"},
    {"move_if_noexcept", "utility"},
    {"pair", "utility"},
    {"make_pair", "utility"},
    {"tuple", "tuple"},
    {"array", "array"},
    {"complex", "complex"},
    {"optional", "optional"},
    {"span", "span"},
    {"gcd", "numeric"},
    {"lcm", "numeric"},
    {"accumulate", "numeric"},
    {"iota", "numeric"},
    {"popcount", "bit"},
    {"countl_zero", "bit"},
    {"countr_zero", "bit"},
    {"bit_cast", "bit"},
    {"bit_ceil", "bit"},
    {"bit_width", "bit"},
    {"rotl", "bit"},
    {"rotr", "bit"},
    {"min", "algorithm"},
    {"max", "algorithm"},
    {"clamp", "algorithm"},
    {"fill", "algorithm"},
    {"copy", "algorithm"},
    {"reverse", "algorithm"},
    {"lower_bound", "algorithm"},
    {"upper_bound", "algorithm"},
});

/// `swap` for `std::swap<int>`, and `array` for `std::array<float, 3>::size`.
std::string standardName(const Scene& scene, FunctionId callee) {
  const std::string full = scene.name(callee);
  StringRef name = full;
  if (!name.consume_front("std::")) return {};
  return name.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }).str();
}

/// The header of this toolkit's libcu++ that has the name.
std::optional<std::string> headerFor(const Scene& scene, StringRef name) {
  const auto* known = llvm::find_if(equivalents, [&](const Equivalent& each) { return each.name == name; });
  if (known == equivalents.end()) return std::nullopt;
  const std::string header = "cuda/std/" + known->header.str();
  const auto has = [&](const std::string& folder) { return llvm::sys::fs::exists(joinPath(folder, header)); };
  return llvm::any_of(scene.settings().toolkit.includeFolders, has) ? std::optional(header) : std::nullopt;
}

Fixes useGlobalMinMax(const Scene& scene, StringRef name, const CallShape& call) {
  const auto isNumber = [](const Argument& argument) {
    return !argument.type.isPointer && argument.type.bits <= 64 &&
           (argument.type.isInteger() || argument.type.kind == ValueType::Kind::Floating);
  };
  if (call.arguments.size() != (name == "clamp" ? 3 : 2) || !llvm::all_of(call.arguments, isNumber) || !call.result)
    return {};
  FixBuilder fix(scene);
  fix.replace(call.callee, name == "clamp" ? "::min(::max" : "::" + name.str());
  for (const Argument& argument : call.arguments) {
    // An explicit template argument has converted it.
    const bool converts = argument.type.canonical != call.result->canonical;
    const bool endsMax = name == "clamp" && &argument == &call.arguments[1];
    // Behind `long` may be a name such as `size_t`, whose width differs on Windows.
    fix.doubtIf(converts && llvm::is_contained({"long", "unsigned long"}, StringRef(call.result->canonical)));
    if (converts) fix.insertBefore(argument.spot, compose("static_cast<{0}>(", call.result->canonical));
    if (converts || endsMax) fix.insertAfter(argument.spot, converts && endsMax ? "))" : ")");
  }
  // They treat NaN and negative zero differently, and turn a narrow integer or an enumerator into an `int`.
  StringRef type = call.result->canonical;
  type.consume_front("unsigned ");
  const bool isSame = llvm::is_contained({"int", "long", "long long"}, type);
  fix.requireNvcc(call.callee).doubtIfVariable(call);
  for (const StringRef used : {"min", "max"})
    fix.doubtIf((name == used || name == "clamp") && scene.syntax.isUsersGlobal(used));
  return fix.offer(name == "clamp" ? "Use CUDA's '::min' and '::max'" : compose("Use CUDA's '::{0}'", name),
                   isSame ? FixSafety::KeepsMeaning : FixSafety::NeedsReview);
}

}  // namespace

std::optional<std::string> deviceEquivalent(const Scene& scene, FunctionId callee) {
  const std::string name = standardName(scene, callee);
  if (name == "min" || name == "max") return "::" + name;
  if (name == "basic_ostream" || StringRef(scene.name(callee)).starts_with("std::operator<<")) return "printf";
  return headerFor(scene, name) ? std::optional("cuda::std::" + name) : std::nullopt;
}

Fixes useDeviceEquivalent(const Scene& scene, FunctionId caller, const Call& use, const CallShape& call) {
  const std::string name = standardName(scene, use.callee);
  // CUDA's own are not constexpr, and return no reference.
  const bool suitsGlobal = llvm::is_contained({"min", "max", "clamp"}, name) && !use.when.constant && call.isOnlyRead;
  Fixes fixes = suitsGlobal ? useGlobalMinMax(scene, name, call) : Fixes();
  const std::optional<std::string> header = headerFor(scene, name);
  StringRef written = writtenText(scene, call.callee);
  written.consume_front("::");
  written.consume_front("std::");
  // An object of a host-only class would still be host-only.
  const bool takesPlainValues = llvm::all_of(call.arguments, [](const Argument& argument) {
    return argument.type.isPointer || argument.type.kind != ValueType::Kind::Other;
  });
  if (!header || !written.starts_with(name) || !takesPlainValues || name == "make_pair") return fixes;
  // The user may have specialised the standard library for a class, and the device has no `long double`.
  const auto isNumeric = [](const ValueType& type) {
    return type.bits <= 64 && (type.isInteger() || type.kind == ValueType::Kind::Floating);
  };
  const bool isSame = call.result && (isNumeric(*call.result) || call.result->canonical == "void") &&
                      llvm::all_of(call.arguments, [&](const Argument& argument) { return isNumeric(argument.type); });
  const StringRef library = scene.syntax.hidesGlobal("cuda", caller) ? "::cuda::std::" : "cuda::std::";
  fixes = fixes + FixBuilder(scene)
                      .requireNvcc(call.callee)
                      .doubtIfVariable(call)
                      .doubtIf(!isSame || scene.syntax.isUsersGlobal("cuda"))
                      .replace(call.callee, (library + written).str())
                      .include(call.callee, *header)
                      .offer(compose("Use 'cuda::std::{0}'", name), FixSafety::KeepsMeaning);
  std::ranges::stable_sort(fixes, {}, &Fix::safety);
  return fixes;
}

}  // namespace cudals
