#include <array>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

struct Register {
  llvm::StringLiteral letter;
  std::uint64_t bytes;
  bool isFloating;
};

constexpr auto registers = std::to_array<Register>(
    {{"h", 2, false}, {"r", 4, false}, {"l", 8, false}, {"q", 16, false}, {"f", 4, true}, {"d", 8, true}});

std::optional<std::string> faultOf(const AsmOperand& operand) {
  const llvm::StringRef letter = llvm::StringRef(operand.constraint).ltrim("=+&");
  if (letter == "C") return std::nullopt;
  if (letter == "n")
    return operand.isConstant ? std::nullopt : std::optional("an operand with the constraint 'n' must be a constant");
  if (letter.size() > 1 || letter == "m")
    return compose("device code has no constraint '{0}'; use one of h, r, l, q, f, d and n", letter);
  if (!operand.isScalar) return compose("an asm operand must be a number or a pointer, not '{0}'", operand.type);
  const auto* given = llvm::find_if(registers, [&](const Register& each) { return each.letter == letter; });
  const auto* fitting = llvm::find_if(registers, [&](const Register& each) {
    return each.bytes == operand.bytes && each.isFloating == operand.isFloating;
  });
  if (given == registers.end() || given == fitting) return std::nullopt;
  const std::string remedy = fitting != registers.end() ? compose("it needs '{0}'", fitting->letter) : "widen it first";
  return compose("the constraint '{0}' does not fit an operand of type '{1}'; {2}", letter, operand.type, remedy);
}

std::size_t highestOperandOf(llvm::StringRef code) {
  std::size_t highest = 0;
  while (!code.empty()) {
    code = code.split('%').second;
    std::size_t index = 0;
    if (!code.consume_front("%") && !code.consumeInteger(10, index)) highest = std::max(highest, index);
  }
  return highest;
}

void check(const Scene& scene, Findings& findings) {
  scene.eachFunction([&](FunctionId id, const Function& function) {
    if (!isDeviceCode(function) || function.isPattern) return;
    for (const AsmStatement& statement : function.details.asmStatements) {
      if (const auto highest = highestOperandOf(statement.code);
          highest >= statement.operandCount && statement.operandCount != 0 && scene.reach.isEmitted(id)) {
        findings.error({statement.spot, id}, compose("the code uses %{0}, but the operands end at %{1}", highest,
                                                     statement.operandCount - 1));
      }
      for (const AsmOperand& operand : statement.operands) {
        if (const auto fault = faultOf(operand))
          findings.error({operand.spot, id}, *fault).note(statement.spot, "in this asm statement");
      }
    }
  });
}

const RegisteredRule rule({
    .id = "asm-operand",
    .summary = "An operand of inline PTX does not fit its constraint.",
    .explanation = "`h`, `r`, `l` and `q` take integers or pointers of 2, 4, 8 and 16 bytes, `f` a `float`, `d` a "
                   "`double` and `n` a constant. nvcc converts nothing.",
    .wrong = R"cu(
__device__ float load(const float* p) {
  float value;
  asm("ld.global.f32 %0, [%1];" : "=f"(value) : "r"(p));
  return value;
}
)cu",
    .right = R"cu(
__device__ float load(const float* p) {
  float value;
  asm("ld.global.f32 %0, [%1];" : "=f"(value) : "l"(p));
  return value;
}
)cu",
    .check = check,
});

}  // namespace
}  // namespace cudals
