// The one table of nvcc's options. An option reaches Clang only through an entry here.
#pragma once

#include <cstdint>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace cudals {

enum class OptionValue : std::uint8_t { None, One, List };

enum class OptionEffect : std::uint8_t {
  None,
  Define,
  Undefine,
  IncludePath,
  SystemInclude,
  PreInclude,
  OptionsFile,
  HostCompiler,
  HostOptions,
  FrontEndOptions,
  Language,
  Standard,
  Architecture,
  Code,
  GenerateCode,
  Relocatable,
  DeviceCompile,
  ExtendedLambda,
  RelaxedConstexpr,
  ExtensibleWholeProgram,
  DeviceDebug,
  DeviceOptimization,
  HostOptimization,
  NoExceptions,
  AssemblerOptions,
  SomeKernels,
  StopAtPtx,
  StaticTemplateStubs,
  EnableWarning,
  DefaultStream,
  TemplateDepth,
  DisableWarnings,
  NoDeprecationWarnings,
  WarningsAsErrors,
  DiagnosticError,
  DiagnosticSuppress,
  DiagnosticWarn,
};

struct NvccOption {
  /// Written after `--` and `-`.
  llvm::StringLiteral longName;
  llvm::StringLiteral shortName;
  OptionValue value = OptionValue::None;
  OptionEffect effect = OptionEffect::None;
};

/// Every option that takes a value or has an effect. Other switches need no entry to be passed over.
llvm::ArrayRef<NvccOption> nvccOptions();

}  // namespace cudals
