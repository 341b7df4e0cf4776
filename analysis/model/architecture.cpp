#include "analysis/model/architecture.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "analysis/base/text.h"

namespace cudals {

std::optional<Architecture> Architecture::parse(llvm::StringRef name) {
  Architecture result;
  if (!name.consume_front("sm_") && !name.consume_front("compute_") && !name.consume_front("lto_")) return std::nullopt;
  if (name.consumeInteger(10, result.number)) return std::nullopt;
  if (name == "a" || name == "f") {
    result.variant = name.front();
  } else if (!name.empty()) {
    return std::nullopt;
  }
  return result;
}

std::string Architecture::name() const {
  return "sm_" + std::to_string(number) + (variant != 0 ? std::string(1, variant) : "");
}

void ArchitectureTests::scan(llvm::StringRef source) {
  if (!mayTellSides(source)) return;
  tellsSides_ = true;
  constexpr llvm::StringLiteral macro = "__CUDA_ARCH__";
  for (std::size_t at = source.find(macro); at != llvm::StringRef::npos; at = source.find(macro, at + 1)) {
    const llvm::StringRef line = source.slice(lineStart(source, at), at);
    const llvm::StringRef before = line.rtrim(" \t(");
    if (before.ends_with("defined") || before.ends_with("ifdef") || before.ends_with("ifndef")) continue;
    if (line.contains("//") || line.contains("/*") || line.ltrim().starts_with("*")) continue;
    llvm::StringRef rest = source.substr(at + macro.size()).ltrim(" \t)");
    const llvm::StringRef comparison = rest.take_while([](char c) { return llvm::StringRef("<>=!").contains(c); });
    rest = rest.drop_front(comparison.size()).ltrim(" \t(");
    unsigned value = 0;
    if (comparison.empty() || rest.consumeInteger(10, value)) {
      const bool asksOnlyForDevice = comparison.empty() && before.ends_with("if") && rest.find_first_of("\r\n") == 0;
      separatesAll_ |= !asksOnlyForDevice;
      continue;
    }
    if (comparison != ">" && comparison != "<=") thresholds_.push_back(value);
    if (comparison != ">=" && comparison != "<") thresholds_.push_back(value + 1);
  }
  for (const llvm::StringRef name : {"__CUDA_ARCH_FEAT", "__CUDA_ARCH_HAS", "__CUDA_ARCH_SPECIFIC", "__CUDA_HAS_ARCH",
                                     "__CUDA_ARCH_FAMILY", "NV_PROVIDES_SM", "NV_IS_EXACTLY_SM", "NV_HAS_FEATURE_SM"}) {
    separatesAll_ |= source.contains(name);
  }
}

bool ArchitectureTests::mayTellSides(llvm::StringRef source) {
  return llvm::any_of(std::array{"CUDA_ARCH", "HAS_ARCH", "PTX_ARCH", "NV_IF_", "NV_DISPATCH_", "_IS_DEVICE",
                                 "_IS_HOST", "DEVICE_CODE", "HOST_CODE", "_COMPILATION"},
                      [&](llvm::StringRef name) { return source.contains(name); });
}

bool ArchitectureTests::separates(Architecture older, Architecture newer) const {
  // A chip's own instructions exist for no other target, whatever the source tests.
  return separatesAll_ || older.variant != 0 || newer.variant != 0 ||
         llvm::any_of(thresholds_, [&](unsigned threshold) {
           return older.number * 10 < threshold && threshold <= newer.number * 10;
         });
}

std::vector<Architecture> ArchitectureTests::representatives(llvm::ArrayRef<Architecture> architectures) const {
  std::vector<Architecture> chosen;
  for (const Architecture architecture : architectures) {
    if (chosen.empty() || separates(chosen.back(), architecture)) chosen.push_back(architecture);
  }
  return chosen;
}

}  // namespace cudals
