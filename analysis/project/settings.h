// How one unit is built, reduced to what changes nvcc's verdict.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/model/architecture.h"

namespace cudals {

struct Toolkit {
  /// The folder of cuda_runtime.h first. Empty when no toolkit was found.
  std::vector<std::string> includeFolders;
  unsigned major = 13;
  unsigned minor = 0;
  /// How it was found.
  std::string origin;

  [[nodiscard]] bool found() const { return !includeFolders.empty(); }
  [[nodiscard]] bool atLeast(unsigned wantedMajor, unsigned wantedMinor) const {
    return major > wantedMajor || (major == wantedMajor && minor >= wantedMinor);
  }
  bool operator==(const Toolkit&) const = default;
};

enum class WarningAction : std::uint8_t { Suppress, Warn, Error };

struct WarningSettings {
  /// By nvcc's diagnostic number.
  std::map<unsigned, WarningAction> byNumber;
  bool allOff = false;
  bool allAreErrors = false;

  bool operator==(const WarningSettings&) const = default;
};

enum class RuleLevel : std::uint8_t { Error, Warning, Information, Off };

struct BuildSettings {
  std::string unit;
  /// False when no command describes the unit, so that a flag's absence says nothing.
  bool described = false;
  /// False for a file that nvcc hands to the host compiler.
  bool isCuda = true;
  bool isOpenCl = false;
  /// For OpenCL, sorted: the names that the host program may define when it builds the file.
  std::vector<std::string> suppliedNames;
  /// The compiler and host compiler as the command names them. They are never run.
  std::string compiler;
  std::string hostCompiler;
  Toolkit toolkit;
  /// Clang's flags for the host compiler's standard library.
  std::vector<std::string> libraryFlags;

  /// In Clang's spelling and the command's order, with absolute paths.
  std::vector<std::string> languageFlags;
  std::vector<std::string> preIncludes;
  /// The response files that the command reads.
  std::set<std::string> optionsFiles;
  std::string standard = "c++17";
  /// The command asks for the standard without GNU's extensions.
  bool isStrict = false;
  /// Ascending.
  std::vector<Architecture> architectures;
  /// What each of them is assembled for, where the command says so. An empty list leaves it as PTX.
  std::map<Architecture, std::vector<Architecture>> chips;
  /// `all` or `all-major`, if that is the value of `-arch`.
  std::string allTargets;
  /// The GPU is not known here, so that a target too old for a feature is no fault.
  bool architectureIsGuess = false;
  bool relocatable = false;
  bool extendedLambda = false;
  bool relaxedConstexpr = false;
  bool deviceDebug = false;
  /// Absent for the toolkit's default.
  std::optional<bool> staticTemplateStubs;
  /// The output is PTX or other intermediate code, which is neither assembled nor linked.
  bool stopsAtPtx = false;
  /// The command has ptxas skip some kernels, or leave calls unresolved.
  bool assemblesPartly = false;
  WarningSettings warnings;
  /// By rule id, in place of nvcc's severity.
  std::map<std::string, RuleLevel> ruleLevels;

  /// Those that the flags name.
  [[nodiscard]] std::vector<std::string> includeFolders() const {
    std::vector<std::string> folders;
    for (llvm::StringRef flag : languageFlags) {
      if (flag.consume_front("-I") || flag.consume_front("-isystem") || flag.consume_front("-iquote"))
        folders.push_back(flag.str());
    }
    return folders;
  }
  [[nodiscard]] bool lacksToolkit() const { return !isOpenCl && !toolkit.found(); }
  bool operator==(const BuildSettings&) const = default;
};

/// One of nvcc's readings of a unit: for the host, or for the device with `__CUDA_ARCH__` defined.
struct Pass {
  std::optional<Architecture> device;

  [[nodiscard]] bool isDevice() const { return device.has_value(); }

  bool operator==(const Pass&) const = default;
};

enum class Urgency : std::uint8_t {
  /// The unit is open, and edits will follow.
  Live,
  /// The unit is checked once, and something waits for the result.
  Transient,
  /// The same, with nothing waiting.
  Background,
};

/// Everything that fixes the result of a pass, apart from the text.
struct Job {
  BuildSettings settings;
  Pass pass;
  /// Fixes edit only files below these folders.
  std::vector<std::string> workspaceFolders;
  /// Empty to work without a cache.
  std::string cacheFolder;
  Urgency urgency = Urgency::Live;
};

}  // namespace cudals
