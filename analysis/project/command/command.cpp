#include "analysis/project/command/command.h"

#include <set>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/StringSaver.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/command/host_flags.h"
#include "analysis/project/command/nvcc_options.h"
#include "analysis/project/command/targets.h"
#include "analysis/project/warning_numbers.h"

namespace cudals {
namespace {

using llvm::StringRef;
using Words = llvm::ArrayRef<std::string>;

StringRef programName(StringRef path) { return llvm::sys::path::stem(path, llvm::sys::path::Style::windows); }

/// Splits at commas that are neither escaped nor inside quotes, as nvcc does.
std::vector<std::string> splitList(StringRef list) {
  std::vector<std::string> items(1);
  bool quoted = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list.substr(i).starts_with("\\,")) {
      items.back() += list[++i];
    } else if (list[i] == ',' && !quoted) {
      items.emplace_back();
    } else {
      if (list[i] == '"') quoted = !quoted;
      items.back() += list[i];
    }
  }
  std::erase(items, "");
  return items;
}

StringRef unquoted(StringRef word) { return word.trim("\"'"); }

/// Takes the next word off `words`.
StringRef take(Words& words) {
  if (words.empty()) return {};
  const StringRef word = words.front();
  words = words.drop_front();
  return word;
}

/// From the compiler to the end of the first command.
Words compilerWords(const Command& command) {
  const Words first = Words(command.words).take_until([](const std::string& word) { return word == "&&"; });
  return first.drop_while([](StringRef word) {
    return llvm::is_contained({"ccache", "sccache", "distcc", "icecc", "buildcache"}, programName(word));
  });
}

class CommandReader {
 public:
  CommandReader(BuildSettings& settings, StringRef directory, bool isNvcc, Links* links)
      : settings_(settings), directory_(directory), isNvcc_(isNvcc), links_(links) {}

  void read(Words words) {
    readWords(words);
    targets_.applyTo(settings_);
    settings_.deviceDebug &= !optimizesDevice_;
    if (hasStreamPerThread_) ownFlags_.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    // Wherever they stand, nvcc gives the host compiler's options before its own.
    llvm::append_range(settings_.languageFlags, hostFlags_);
    llvm::append_range(settings_.languageFlags, ownFlags_);
  }

 private:
  void readWords(Words words) {
    while (!words.empty()) {
      if (!isNvcc_ || !readNvccOption(words)) readHostOption(words);
    }
  }

  void readHost(Words words) {
    while (!words.empty()) readHostOption(words);
  }

  bool readNvccOption(Words& words) {
    StringRef word = words.front();
    const bool isLong = word.consume_front("--");
    if (!isLong && !word.consume_front("-")) return false;
    auto [name, value] = word.split('=');
    bool hasValue = name.size() != word.size();
    const auto named = [&](StringRef wanted) {
      return llvm::find_if(nvccOptions(),
                           [&](const NvccOption& o) { return (isLong ? o.longName : o.shortName) == wanted; });
    };
    const NvccOption* option = named(name);
    const bool isLevel = word.size() == 2 && word.front() == 'O';
    if (option == nvccOptions().end() && !isLong && !word.empty() &&
        StringRef(isLevel ? "O" : "DUI").contains(word.front())) {
      option = named(word.take_front());
      value = word.drop_front();
      hasValue = true;
    }
    if (option == nvccOptions().end()) return false;
    take(words);
    if (option->value != OptionValue::None && !hasValue) {
      // A bare -Werror or -O that is forwarded to the host compiler has no value.
      const bool mayBeBare = option->effect == OptionEffect::WarningsAsErrors || option->shortName == "O";
      if (mayBeBare && (words.empty() || StringRef(words.front()).starts_with("-"))) return true;
      value = take(words);
    }
    if (option->value == OptionValue::List) {
      for (const std::string& item : splitList(value)) apply(option->effect, item);
    } else {
      apply(option->effect, option->effect == OptionEffect::EnableWarning ? option->longName.drop_front() : value);
    }
    return true;
  }

  /// Reads one option in the spelling of GCC, Clang or MSVC.
  void readHostOption(Words& words) {
    const llvm::SaveAndRestore forHost(flags_, &hostFlags_);
    StringRef word = take(words);
    const auto valued = [&](StringRef name, OptionEffect effect) {
      if (!word.consume_front(name)) return false;
      word.consume_front("=");
      apply(effect, word.empty() ? take(words) : word);
      return true;
    };
    using enum OptionEffect;
    if (word == "-include-pch" || word == "-o" || word == "-Xclang") {
      take(words);
    } else if (word == "-fopenmp" || word.starts_with("-fopenmp=") || word == "/openmp") {
      apply(Define, "_OPENMP=201511");
    } else if (word == "-fgpu-rdc" || word == "-fcuda-rdc") {
      apply(DeviceCompile, {});
    } else if (word == "-cuda" || word == "--cuda-device-only") {
      settings_.isCuda = true;
    } else if (shapesLanguage(word)) {
      if (!settings_.isOpenCl) hostFlags_.push_back(word.str());
    } else if (word.consume_front("-Wp,")) {
      readHost(splitList(word));
    } else if (llvm::is_contained({"-w", "-Wno-deprecated-declarations", "-Wno-error=deprecated-declarations"}, word)) {
      apply(NoDeprecationWarnings, {});
      if (word == "-w") readHost({"-Wno-narrowing"});
    } else if (word.consume_front("--cuda-gpu-arch=") || word.consume_front("--offload-arch=")) {
      for (const StringRef name : llvm::split(word, ',')) targets_.addChip(name);
    } else if (word.consume_front("-cl-std=")) {
      if (settings_.isOpenCl && llvm::is_contained({"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0"}, word))
        settings_.standard = word;
    } else if (word.consume_front("--cuda-path=")) {
      settings_.compiler = joinPath(path(word), "bin/nvcc");
    } else if (word.consume_front("-iquote")) {
      hostFlags_.push_back("-iquote" + path(word.empty() ? take(words) : word));
    } else {
      valued("-D", Define) || valued("-U", Undefine) || valued("-I", IncludePath) ||
          valued("-isystem", SystemInclude) || valued("-include", PreInclude) || valued("-std", Standard) ||
          valued("-x", Language) || valued("-ftemplate-depth", TemplateDepth) || valued("@", OptionsFile);
    }
  }

  void apply(OptionEffect effect, StringRef value) {
    using enum OptionEffect;
    std::vector<std::string>& flags = *flags_;
    switch (effect) {
      case None:
        break;
      case Define:
        if (!value.empty()) flags.push_back("-D" + value.str());
        break;
      case Undefine:
        if (!value.empty()) flags.push_back("-U" + value.str());
        break;
      case IncludePath:
        flags.push_back("-I" + path(value));
        break;
      case SystemInclude:
        flags.push_back("-isystem" + path(value));
        break;
      case PreInclude:
        // A name that is not in the working directory is looked up on the include path.
        settings_.preIncludes.push_back(fileStamp(path(value)).empty() ? unquoted(value).str() : path(value));
        break;
      case OptionsFile:
        readOptionsFile(path(value));
        break;
      case HostCompiler:
        settings_.hostCompiler = llvm::sys::path::has_parent_path(value) ? path(value) : value.str();
        break;
      case HostOptions:
        readHostCompilerOptions(value.starts_with("\"") && value.ends_with("\"") ? unquoted(value) : value);
        break;
      case FrontEndOptions:
        readFrontEndOptions(unquoted(value));
        break;
      case Language:
        settings_.isCuda = value == "cu" || value == "cuda";
        break;
      case Standard:
        setStandard(value);
        break;
      case Architecture:
        targets_.setArchitecture(unquoted(value));
        break;
      case Code:
        for (const StringRef name : wordsOf(value)) targets_.addCode(name);
        break;
      case GenerateCode:
        targets_.addGenerated(value);
        break;
      case ExtensibleWholeProgram:
        flags.insert(flags.end(), {"-U__CUDACC_RDC__", "-D__CUDACC_EWP__"});
        settings_.relocatable = true;
        break;
      case DeviceOptimization:
        optimizesDevice_ = value == "on";
        break;
      case HostOptimization:
        if (const std::string flag = "-O" + value.str(); shapesLanguage(flag) && !settings_.isOpenCl)
          flags.push_back(flag);
        break;
      case NoExceptions:
        flags.emplace_back("-fno-exceptions");
        break;
      case AssemblerOptions:
        readAssemblerOptions(unquoted(value));
        break;
      case SomeKernels:
        settings_.assemblesPartly = true;
        break;
      case Relocatable:
        settings_.relocatable = value == "true";
        break;
      case DeviceCompile:
        settings_.relocatable = true;
        break;
      case ExtendedLambda:
        settings_.extendedLambda = true;
        break;
      case RelaxedConstexpr:
        settings_.relaxedConstexpr = true;
        break;
      case DeviceDebug:
        settings_.deviceDebug = true;
        break;
      case StaticTemplateStubs:
        settings_.staticTemplateStubs = value == "true";
        break;
      case EnableWarning:
        setKind(value, WarningAction::Warn);
        break;
      case StopAtPtx:
        settings_.stopsAtPtx = true;
        break;
      case DefaultStream:
        hasStreamPerThread_ = value == "per-thread";
        break;
      case TemplateDepth:
        if (unsigned depth = 0; !value.getAsInteger(10, depth)) flags.push_back("-ftemplate-depth=" + value.str());
        break;
      case DisableWarnings:
        settings_.warnings.allOff = true;
        break;
      case NoDeprecationWarnings:
        setKind("deprecated-declarations", WarningAction::Suppress);
        break;
      case WarningsAsErrors:
        settings_.warnings.allAreErrors |= value == "all-warnings";
        setKind(value, WarningAction::Error);
        break;
      case DiagnosticError:
        setWarning(value, WarningAction::Error);
        break;
      case DiagnosticSuppress:
        setWarning(value, WarningAction::Suppress);
        break;
      case DiagnosticWarn:
        setWarning(value, WarningAction::Warn);
        break;
    }
  }

  void readHostCompilerOptions(StringRef options) {
    std::vector<std::string> words = splitCommandLine(options);
    // MSVC's options may start with a slash, which here is no path's.
    for (std::string& word : words) {
      if (word.starts_with("/D") || word.starts_with("/I") || word.starts_with("/U")) word[0] = '-';
    }
    readHost(words);
  }

  void readOptionsFile(const std::string& file) {
    // Reading each file once also ends a file that names itself.
    if (!settings_.optionsFiles.insert(file).second) return;
    readWords(splitCommandLine(readFile(file).value_or("")));
  }

  void readAssemblerOptions(StringRef options) {
    for (const std::string& word : splitCommandLine(options)) {
      settings_.assemblesPartly |= word == "-c" || word == "--compile-only";
      if (word == "-w" || word == "--disable-warnings")
        settings_.warnings.byNumber[warning::ofAssembler] = WarningAction::Suppress;
    }
  }

  /// The front end's `--diag_suppress=1,2`, whose list nvcc has split already.
  void readFrontEndOptions(StringRef options) {
    for (const std::string& word : splitCommandLine(options)) {
      auto [name, value] = StringRef(word).split('=');
      if (name.starts_with("-")) {
        frontEndAction_ = llvm::StringSwitch<std::optional<WarningAction>>(name)
                              .Cases({"--diag_suppress", "--diag_remark"}, WarningAction::Suppress)
                              .Case("--diag_warning", WarningAction::Warn)
                              .Case("--diag_error", WarningAction::Error)
                              .Default(std::nullopt);
        settings_.warnings.allOff |= name == "-w" || name == "--no_warnings";
        settings_.warnings.allAreErrors |= name == "--promote_warnings";
      } else {
        value = name;
      }
      for (const StringRef item : llvm::split(value, ',')) {
        if (frontEndAction_) setWarning(item, *frontEndAction_);
      }
    }
  }

  void setKind(StringRef kind, WarningAction action) {
    for (const unsigned number : warning::ofKind(kind)) {
      WarningAction& chosen = settings_.warnings.byNumber.try_emplace(number, action).first->second;
      if (chosen == WarningAction::Warn) chosen = action;
    }
  }

  void setWarning(StringRef word, WarningAction action) {
    if (const auto number = warning::parse(word)) settings_.warnings.byNumber[*number] = action;
  }

  void setStandard(StringRef name) {
    const auto [dialect, year] = name.split("++");
    if (settings_.isOpenCl ||
        !llvm::is_contained({"03", "11", "14", "17", "1z", "20", "2a", "23", "2b", "26", "2c"}, year))
      return;
    // What stands for nvcc's built-ins is written in C++11.
    settings_.standard = "c++" + (year == "03" ? "11" : year.str());
    settings_.isStrict = dialect == "c";
  }

  [[nodiscard]] std::string path(StringRef written) const {
    return links_ != nullptr ? links_->resolve(unquoted(written), directory_) : realPath(unquoted(written), directory_);
  }

  BuildSettings& settings_;
  StringRef directory_;
  bool isNvcc_;
  Links* links_;
  Targets targets_;
  std::vector<std::string> hostFlags_;
  std::vector<std::string> ownFlags_;
  std::vector<std::string>* flags_ = &ownFlags_;
  bool hasStreamPerThread_ = false;
  bool optimizesDevice_ = false;
  std::optional<WarningAction> frontEndAction_;
};

}  // namespace

std::vector<std::string> splitCommandLine(StringRef line, bool forWindows) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  line.consume_front("\xEF\xBB\xBF");
  // A shell keeps the backslash of a quoted "\,", which nvcc then reads as a plain comma. LLVM would drop it.
  std::string keptCommas;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line.substr(i).starts_with("\\,")) keptCommas += '\\';
    if (line.substr(i).starts_with("\\\\")) keptCommas += line[i++];
    keptCommas += line[i];
  }
  forWindows |= line.contains(":\\") || llvm::sys::path::is_style_windows(llvm::sys::path::Style::native);
  (forWindows ? llvm::cl::TokenizeWindowsCommandLine : llvm::cl::TokenizeGNUCommandLine)(
      forWindows ? line : StringRef(keptCommas), saver, words, false);
  return {words.begin(), words.end()};
}

std::vector<const Command*> Command::all() const {
  std::vector<const Command*> commands = {this};
  llvm::append_range(commands, llvm::make_pointer_range(others));
  return commands;
}

BuildSettings readCommand(const Command& command, const std::string& unit, Links* links) {
  BuildSettings settings{.unit = unit, .described = true};
  Words words = compilerWords(command);
  const StringRef compiler = take(words);
  const StringRef name = programName(compiler);
  settings.compiler =
      llvm::sys::path::has_parent_path(compiler) ? realPath(compiler, command.directory) : compiler.str();
  if (links != nullptr && llvm::sys::path::has_parent_path(compiler)) links->addThoseOn(compiler, command.directory);
  settings.isCuda = StringRef(unit).ends_with(".cu") || name == "nvcc_wrapper";

  CommandReader(settings, command.directory, /*isNvcc=*/name.contains("nvcc"), links).read(words);
  // Other CUDA compilers have no switch for these two: they are always on.
  if (!name.contains("nvcc")) settings.extendedLambda = settings.relaxedConstexpr = true;
  return settings;
}

bool compilesPlainCpp(const Command& command) {
  Words words = compilerWords(command);
  const StringRef name = programName(take(words)).rtrim("-0123456789");
  const bool isKnown = llvm::is_contained({"c++", "g++", "gcc", "cc", "clang++", "clang", "cl", "nvcc"},
                                          name.substr(name.rfind('-') + 1));
  // A launcher that the description leaves out, as Kokkos has one, shows in nvcc's flags.
  return isKnown && llvm::none_of(words, [&](StringRef word) {
           return word.starts_with("-x") || word.starts_with("--x") || word.starts_with("--offload") ||
                  (name != "nvcc" && (word.contains("=sm_") || word.ends_with("extended-lambda")));
         });
}

void addProjectFlags(Words flags, StringRef directory, BuildSettings& settings, Links* links) {
  CommandReader(settings, directory, /*isNvcc=*/true, links).read(flags);
}

}  // namespace cudals
