#include "analysis/project/command/host_flags.h"

#include <array>

#include <llvm/ADT/STLExtras.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace cudals {
namespace {

constexpr auto switches = std::to_array<llvm::StringLiteral>({
    "-funsigned-char",
    "-fsigned-char",
    "-fno-exceptions",
    "-fexceptions",
    "-fno-rtti",
    "-frtti",
    "-fshort-enums",
    "-fshort-wchar",
    "-fchar8_t",
    "-fno-char8_t",
    "-fno-operator-names",
    "-fpermissive",
    "-Wno-narrowing",
    "-pthread",
    "-ffast-math",
    "-fno-fast-math",
    "-fPIC",
    "-fpic",
    "-O0",
    "-O",
    "-O1",
    "-O2",
    "-O3",
    "-Os",
    "-Og",
    "-Ofast",
    "-march=native",
    "-msse4",
});

constexpr auto processorFeatures = std::to_array<llvm::StringLiteral>({
#define X86_FEATURE(id, name) name,
#include <llvm/TargetParser/X86TargetParser.def>
});

}  // namespace

bool shapesLanguage(llvm::StringRef flag) {
  if (llvm::is_contained(switches, flag)) return true;
  if (flag.consume_front("-march=")) return llvm::X86::parseArchX86(flag, /*Only64Bit=*/true) != llvm::X86::CK_None;
  if (!flag.consume_front("-m")) return false;
  flag.consume_front("no-");
  return llvm::is_contained(processorFeatures, flag);
}

}  // namespace cudals
