#include "analysis/fixes/casts.h"

#include <cmath>

#include "analysis/base/text.h"
#include "analysis/fixes/surroundings.h"

namespace cudals {
namespace {

using llvm::StringRef;
using Kind = ValueType::Kind;

bool holdsExactly(const ValueType& type, double value) {
  if (type.kind == Kind::Floating) return type.bits > 32 || static_cast<double>(static_cast<float>(value)) == value;
  const double limit = std::ldexp(1.0, static_cast<int>(type.bits) - (type.kind == Kind::Signed ? 1 : 0));
  return std::trunc(value) == value && value < limit && value >= (type.kind == Kind::Signed ? -limit : 0);
}

bool keepsPrecision(const Argument& argument, const ValueType& to, StringRef callee) {
  const ValueType& from = argument.type;
  if (from.canonical == to.canonical) return true;
  if (from.isPointer || to.isPointer) {
    // These operations give the same bits for signed and unsigned numbers.
    const bool ignoresSign =
        llvm::any_of(std::array{"Add", "Sub", "Exch", "CAS", "And", "Or", "Xor"},
                     [&](StringRef operation) { return callee.contains("atomic" + operation.str()); });
    return callee.contains("atomic") && from.isPointer && to.isPointer && from.isInteger() && to.isInteger() &&
           from.bits == to.bits && (from.kind == to.kind || ignoresSign) &&
           !StringRef(from.canonical).contains("const");
  }
  if (from.kind == Kind::Other || to.kind == Kind::Other || to.kind == Kind::Half || to.bits > 64) return false;
  if (to.isInteger())
    return from.isInteger() && (argument.value ? holdsExactly(to, *argument.value) : to.bits >= from.bits);
  if (argument.value && holdsExactly(to, *argument.value)) return true;
  return from.isInteger() ? to.bits == 64 || from.bits <= 16 : to.bits >= from.bits;
}

struct Choice {
  const Overload* overload = nullptr;
  bool keepsResult = false;
  bool mixesTypes = false;
  unsigned casts = 0;

  [[nodiscard]] auto cost() const { return std::tuple(!keepsResult, mixesTypes, casts); }
};

void castArgument(const Scene& scene, const CallShape& call, const Argument& argument, const ValueType& to,
                  FixBuilder& fix) {
  const StringRef text = writtenText(scene, argument.spot);
  const bool isPlainNumber = !text.empty() && text.find_first_not_of("0123456789.-") == StringRef::npos &&
                             (text.contains('.') || text == "0" || !text.ltrim('-').starts_with("0"));
  if (isPlainNumber && argument.value && to.kind == Kind::Floating) {
    fix.insertAfter(argument.spot, compose("{0}{1}", text.contains('.') ? "" : ".0", to.bits == 32 ? "f" : ""));
    return;
  }
  // Another argument may have a handier name for the type, such as size_t.
  const auto same =
      llvm::find_if(call.arguments, [&](const Argument& other) { return other.type.canonical == to.canonical; });
  const bool isPlainName = same != call.arguments.end() && StringRef(same->type.spelling).ends_with("_t") &&
                           !StringRef(same->type.spelling).starts_with("__");
  std::string type = isPlainName ? same->type.spelling : to.canonical;
  if (to.isPointer) type = StringRef(type).rtrim("* ").str() + "*";
  fix.insertBefore(argument.spot, scene.settings().isOpenCl
                                      ? compose("({0})(", type)
                                      : compose("{0}_cast<{1}>(", to.isPointer ? "reinterpret" : "static", type));
  fix.insertAfter(argument.spot, ")");
}

Fixes castFor(const Scene& scene, const CallShape& call, const Choice& choice) {
  const bool fixesPointer = llvm::any_of(llvm::zip(call.arguments, choice.overload->parameters), [](const auto& pair) {
    return std::get<1>(pair).isPointer && std::get<0>(pair).type.canonical != std::get<1>(pair).canonical;
  });
  FixBuilder fix(scene);
  for (const auto& [argument, parameter] : llvm::zip(call.arguments, choice.overload->parameters)) {
    // The pointer alone decides among the atomic functions.
    if (argument.type.canonical != parameter.canonical && (parameter.isPointer || !fixesPointer)) {
      castArgument(scene, call, argument, parameter, fix);
    }
  }
  if (choice.keepsResult) {
    const std::optional<Range> place = scene.places.locate(call.callee);
    fix.doubtIfVariable(call).doubtIf(!place || fix.surroundings().isReadAsC(place->file));
  }
  return fix.offer(compose("Convert the arguments to call '{0}'", choice.overload->signature),
                   choice.keepsResult ? FixSafety::KeepsMeaning : FixSafety::NeedsReview);
}

}  // namespace

bool isAvailable(const Overload& overload, Space caller) {
  return overload.space != Space::Kernel &&
         (runsOnDevice(caller) ? runsOnDevice(overload.space) : runsOnHost(overload.space)) &&
         (caller != Space::HostDevice || runsOnHost(overload.space));
}

Fixes castToSelectOverload(const Scene& scene, const CallShape& call, Space caller) {
  const StringRef callee = writtenText(scene, call.callee);
  std::vector<Choice> choices;
  for (const Overload& overload : call.overloads) {
    if (!isAvailable(overload, caller) || overload.parameters.empty()) continue;
    Choice choice{&overload, call.result && call.result->canonical == overload.result.canonical && call.isToStandard &&
                                 overload.isLibrarys};
    bool isExact = true;
    for (const auto& [argument, parameter] : llvm::zip(call.arguments, overload.parameters)) {
      // Many OpenCL devices have no double.
      const bool isUsualInOpenCl = scene.settings().isOpenCl && argument.type.isInteger() && !argument.type.isPointer &&
                                   parameter.canonical == "float";
      isExact &= isUsualInOpenCl || keepsPrecision(argument, parameter, callee);
      choice.casts += argument.type.canonical != parameter.canonical ? 1 : 0;
      choice.mixesTypes |= parameter.canonical != overload.parameters.front().canonical;
    }
    if (isExact && choice.casts != 0) choices.push_back(choice);
  }
  // The overloads come narrowest first.
  llvm::stable_sort(choices, [](const Choice& a, const Choice& b) { return a.cost() < b.cost(); });
  if (choices.empty()) return {};
  Fixes fixes = castFor(scene, call, choices.front());
  // Single precision is much faster on a GPU, but the result is the user's to judge.
  const auto faster =
      llvm::find_if(choices, [](const Choice& each) { return each.overload->result.canonical == "float"; });
  return faster == choices.end() || faster == choices.begin() ? fixes : fixes + castFor(scene, call, *faster);
}

Fixes castHalfOperand(const Scene& scene, const CompilerError& error) {
  if (error.types.size() != 2 || error.operands.size() != 2) return {};
  const auto isHalf = [](StringRef type) { return type == "__half" || type == "__nv_bfloat16"; };
  const std::size_t half = isHalf(error.types[0]) ? 0 : 1;
  const StringRef operation = writtenText(scene, error.spot);
  const bool assigns = operation.ends_with("=") && !llvm::is_contained({"==", "!=", "<=", ">="}, operation);
  if (!isHalf(error.types[half]) || isHalf(error.types[1 - half]) || (assigns && half == 0)) return {};
  const StringRef wider = error.types[1 - half] == "double" ? "double" : "float";
  return FixBuilder(scene)
      .insertBefore(error.operands[half], compose("static_cast<{0}>(", wider))
      .insertAfter(error.operands[half], ")")
      .offer(compose("Convert the '{0}' operand to '{1}'", error.types[half], wider), FixSafety::NeedsReview);
}

}  // namespace cudals
