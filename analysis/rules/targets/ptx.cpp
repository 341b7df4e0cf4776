#include "analysis/rules/targets/ptx.h"

#include <array>

#include "analysis/base/text.h"

namespace cudals {
namespace {

using llvm::StringRef;

struct Requirement {
  llvm::StringLiteral prefix;
  /// A further part of the instruction, if the requirement holds only with that.
  llvm::StringLiteral modifier;
  unsigned oldest;
};

constexpr auto requirements = std::to_array<Requirement>({
    {"cp.async.bulk", "", 90},
    {"cp.reduce.async", "", 90},
    {"st.async", "", 90},
    {"red.async", "", 90},
    {"stmatrix", "", 90},
    {"griddepcontrol", "", 90},
    {"elect", "", 90},
    {"barrier.cluster", "", 90},
    {"mapa", "", 90},
    {"getctarank", "", 90},
    {"multimem", "", 90},
    {"fence.proxy.async", "", 90},
    {"fence.mbarrier_init", "", 90},
    {"mbarrier", "try_wait", 90},
    {"mbarrier", "_tx", 90},
    {"", "::cluster", 90},
    {"fence", ".cluster", 90},
    {"add", ".bf16", 90},
    {"sub", ".bf16", 90},
    {"mul", ".bf16", 90},
    {"ex2", ".bf16", 90},
    {"tanh", ".bf16", 90},
    {"atom", ".bf16", 90},
    {"red", ".bf16", 90},
    {"mma", ".e4m3", 89},
    {"mma", ".e5m2", 89},
    {"cvt", ".e4m3", 89},
    {"cvt", ".e5m2", 89},
    {"cp.async", "", 80},
    {"mbarrier", "", 80},
    {"redux", "", 80},
    {"createpolicy", "", 80},
    {"mma.sp", "", 80},
    {"mma", ".m16n8k16", 80},
    {"mma", ".m16n8k32", 80},
    {"mma", ".m16n8k64", 80},
    {"mma", ".f64", 80},
    {"min", ".f16", 80},
    {"max", ".f16", 80},
    {"", ".NaN", 80},
    {"", ".bf16", 80},
    {"", ".tf32", 80},
    {"", ".L2::cache_hint", 80},
    {"", ".L2::256B", 80},
    {"ldmatrix", "", 75},
    {"movmatrix", "", 75},
    {"tanh", "", 75},
    {"mma", ".m16n8k8", 75},
    {"mma", ".m8n8k16", 75},
    {"", ".L2::128B", 75},
    {"mma", "", 70},
    {"wmma", "", 70},
    {"nanosleep", "", 70},
    {"match", "", 70},
    {"dp4a", "", 61},
    {"dp2a", "", 61},
});

}  // namespace

std::vector<StringRef> instructionsOf(StringRef code) {
  std::vector<StringRef> instructions;
  while (!code.empty()) {
    const std::size_t comment = std::min(code.find("//"), code.find("/*"));
    llvm::SmallVector<StringRef> statements;
    llvm::SplitString(code.take_front(comment), statements, ";\n");
    code = code.substr(comment);
    code = code.split(code.starts_with("//") ? "\n" : "*/").second;
    for (StringRef statement : statements) {
      for (;;) {
        const auto [word, rest] = llvm::getToken(statement, " \t\r{}");
        statement = rest;
        // Predicates and labels come before the opcode.
        if (word.starts_with("@") || word.ends_with(":")) continue;
        if (!word.empty() && llvm::isAlpha(word.front())) instructions.push_back(word);
        break;
      }
    }
  }
  return instructions;
}

std::optional<std::string> unmetRequirement(StringRef instruction, Architecture target) {
  const auto unless = [](bool isMet, const char* needed) {
    return isMet ? std::nullopt : std::optional<std::string>(needed);
  };
  const StringRef opcode = instruction.split('.').first;
  if (opcode == "wgmma") return unless(target == Architecture{90, 'a'}, "sm_90a");
  if (opcode == "setmaxnreg") return unless(target.variant != 0, "a target for one chip, such as sm_90a");
  if (opcode == "tcgen05")
    return unless(target.variant != 0 && target.number >= 100 && target.number < 120, "sm_100a or its family");
  if ((opcode == "shfl" || opcode == "vote") && !instruction.contains(".sync"))
    return unless(target.number < 70, "'.sync', or a target below sm_70");
  for (const Requirement& each : requirements) {
    const bool applies = instruction.starts_with(each.prefix) && instruction.contains(each.modifier) &&
                         (each.prefix.empty() || each.prefix.contains('.') || opcode == each.prefix);
    if (applies && target.number < each.oldest) return compose("sm_{0} or newer", each.oldest);
  }
  return std::nullopt;
}

}  // namespace cudals
