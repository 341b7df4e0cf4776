#include "analysis/frontend/parse/invocation.h"

#include <array>

#include <clang/Basic/SourceManager.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PPCallbacks.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/frontend/dialect/nvcc_builtins.h"

namespace cudals {

using namespace clang;

namespace {

constexpr std::array<llvm::StringLiteral, 10> identityMacros = {
    "__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__", "__clang_version__",
    "__llvm__",  "__GNUC__",        "__GNUC_MINOR__",  "__GNUC_PATCHLEVEL__",  "__GNUG__"};

/// The folder of the GCC whose standard library Clang's driver chose, as in /usr/lib/gcc/x86_64-linux-gnu/12.
StringRef gccFolder(const HeaderSearchOptions& search) {
  for (const HeaderSearchOptions::Entry& entry : search.UserEntries) {
    const StringRef path = entry.Path;
    if (entry.Group == frontend::CXXSystem || path.contains("/c++")) {
      const std::size_t gcc = path.rfind("/lib/gcc/");
      if (gcc != StringRef::npos) return path.take_front(std::min(path.find("/..", gcc), path.find("/include", gcc)));
    }
  }
  return {};
}

bool hostIsClang(const BuildSettings& settings) {
  return llvm::sys::path::filename(settings.hostCompiler).contains("clang") ||
         llvm::sys::path::filename(settings.compiler).contains("clang");
}

class CompilerIdentity : public PPCallbacks {
 public:
  CompilerIdentity(Preprocessor& preprocessor, const BuildSettings& settings)
      : preprocessor_(preprocessor),
        toolkitFolder_(settings.toolkit.found() ? settings.toolkit.includeFolders[0] : "") {
    for (const auto& entry : preprocessor.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries) {
      const bool isFromCommand = llvm::is_contained(settings.languageFlags, "-isystem" + entry.Path);
      const bool isToolkit = isInside(entry.Path, toolkitFolder_) && toolkitFolder_ != "/usr/include";
      if (entry.Group >= frontend::System && !isFromCommand && !isToolkit) standardFolders_.push_back(entry.Path);
    }
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason /*reason*/, SrcMgr::CharacteristicKind /*kind*/,
                        FileID /*previous*/, SourceLocation location) override {
    const OptionalFileEntryRef entry = preprocessor_.getSourceManager().getFileEntryRefForID(file);
    if (!entry || !preprocessor_.isMacroDefined("__cudals_gcc___GNUC__")) return;
    const bool wantsClang =
        llvm::any_of(standardFolders_, [&](StringRef folder) { return isInside(entry->getName(), folder); });
    if (wantsClang == preprocessor_.isMacroDefined("__clang__")) return;
    for (const StringRef name : identityMacros) {
      IdentifierInfo* macro = preprocessor_.getIdentifierInfo(name);
      const std::string source = (wantsClang ? "__cudals_clang_" : "__cudals_gcc_") + name.str();
      if (MacroInfo* value = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(source))) {
        // A copy, since a precompiled header keeps a shared definition under only one of its names.
        MacroInfo* copy = preprocessor_.AllocateMacroInfo(location);
        copy->setDefinitionEndLoc(location);
        copy->setTokens(value->tokens(), preprocessor_.getPreprocessorAllocator());
        preprocessor_.appendDefMacroDirective(macro, copy, location);
      } else {
        preprocessor_.appendMacroDirective(
            macro, new (preprocessor_.getPreprocessorAllocator()) UndefMacroDirective(location));
      }
    }
  }

 private:
  Preprocessor& preprocessor_;
  std::string toolkitFolder_;
  std::vector<std::string> standardFolders_;
};

std::string identityDefinitions(StringRef gccVersion) {
  unsigned major = 0;
  if (gccVersion.consumeInteger(10, major)) return {};
  // Distributions name the folder by the major version alone, and ship its second release or a later one.
  unsigned minor = 2;
  if (gccVersion.consume_front(".")) gccVersion.consumeInteger(10, minor);
  return compose(R"(
#define __cudals_gcc___GNUC__ {0}
#define __cudals_gcc___GNUG__ {0}
#define __cudals_gcc___GNUC_MINOR__ {1}
#define __cudals_gcc___GNUC_PATCHLEVEL__ 0
#define __cudals_clang___GNUC__ 4
#define __cudals_clang___GNUG__ 4
#define __cudals_clang___GNUC_MINOR__ 2
#define __cudals_clang___GNUC_PATCHLEVEL__ 1
#define __cudals_clang___clang__ 1
#define __cudals_clang___llvm__ 1
#define __cudals_clang___clang_major__ {2}
#define __cudals_clang___clang_minor__ {3}
#define __cudals_clang___clang_patchlevel__ 0
#define __cudals_clang___clang_version__ "{2}.{3}"
)",
                 major, minor, LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR);
}

/// What `nvcc --dryrun` shows.
std::vector<std::string> nvccMacros(const Job& job) {
  const BuildSettings& settings = job.settings;
  const Toolkit& toolkit = settings.toolkit;
  // No header tells the build number. A high one passes the tests for early builds' bugs.
  std::vector<std::string> macros = {"__CUDACC__",
                                     "__NVCC__",
                                     compose("__CUDACC_VER_MAJOR__={0}", toolkit.major),
                                     compose("__CUDACC_VER_MINOR__={0}", toolkit.minor),
                                     "__CUDACC_VER_BUILD__=999",
                                     compose("__CUDA_API_VER_MAJOR__={0}", toolkit.major),
                                     compose("__CUDA_API_VER_MINOR__={0}", toolkit.minor),
                                     "__NVCC_DIAG_PRAGMA_SUPPORT__=1",
                                     "__NV_NO_HOST_COMPILER_CHECK=1"};
  std::vector<std::string> numbers;
  numbers.reserve(settings.architectures.size());
  for (const Architecture architecture : settings.architectures)
    numbers.push_back(std::to_string(architecture.number * 10));
  numbers.erase(llvm::unique(numbers), numbers.end());
  macros.push_back("__CUDA_ARCH_LIST__=" + llvm::join(numbers, ","));
  if (toolkit.atLeast(12, 8)) macros.emplace_back("__CUDACC_DEVICE_ATOMIC_BUILTINS__=1");
  if (settings.relocatable) macros.emplace_back("__CUDACC_RDC__");
  if (settings.extendedLambda) macros.emplace_back("__CUDACC_EXTENDED_LAMBDA__");
  if (settings.relaxedConstexpr) macros.emplace_back("__CUDACC_RELAXED_CONSTEXPR__");
  if (settings.deviceDebug) macros.emplace_back("__CUDACC_DEBUG__");
  if (const auto target = job.pass.device) {
    macros.push_back(compose("__CUDA_ARCH__={0}0", target->number));
    macros.emplace_back("CUDA_DOUBLE_MATH_FUNCTIONS");
    if (target->variant == 'a') macros.push_back(compose("__CUDA_ARCH_FEAT_SM{0}_ALL", target->number));
    if (toolkit.atLeast(12, 9)) {
      if (target->variant == 'a') macros.push_back(compose("__CUDA_ARCH_SPECIFIC__={0}0", target->number));
      if (target->variant != 0) macros.push_back(compose("__CUDA_ARCH_FAMILY_SPECIFIC__={0}0", target->number));
    }
  }
  return macros;
}

}  // namespace

std::vector<std::string> clangArguments(const Job& job) {
  const BuildSettings& settings = job.settings;
  std::vector<std::string> arguments = {"clang++",
                                        "-xc++",
                                        "-fsyntax-only",
                                        settings.isOpenCl
                                            ? "-cl-std=" + settings.standard
                                            : (settings.isStrict ? "-std=c" : "-std=gnu") + settings.standard.substr(1),
                                        "-resource-dir=" + resourceFolder(),
                                        "--no-default-config",
                                        "-ferror-limit=0",
                                        "-fno-spell-checking",
                                        "-fno-caret-diagnostics",
                                        "-fbracket-depth=1024",
                                        "-fconstexpr-steps=33554432",
                                        "-Wno-everything"};
  // nvcc knows `typeof` in either dialect.
  if (settings.isStrict) arguments.emplace_back("-fgnu-keywords");
  // This target has every extension.
  if (settings.isOpenCl)
    llvm::append_range(
        arguments, std::array{"--target=spir64", "-xcl", "-nostdlibinc", "-D__OPENCL_VERSION__=__OPENCL_C_VERSION__"});
  if (settings.isCuda) {
    for (const std::string& macro : nvccMacros(job)) arguments.push_back("-D" + macro);
  }
  // A folder named with -I and again with -isystem counts as the system's, so the toolkit is never the user's code.
  llvm::append_range(arguments, settings.languageFlags);
  llvm::append_range(arguments, settings.libraryFlags);
  for (const std::string& folder : settings.toolkit.includeFolders) {
    if (folder != "/usr/include") arguments.push_back("-isystem" + folder);
  }
  return arguments;
}

std::unique_ptr<CompilerInvocation> makeInvocation(const Job& job, const std::string& mainFile) {
  const std::vector<std::string> arguments = clangArguments(job);
  std::vector<const char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back("-");
  DiagnosticOptions options;
  CreateInvocationOptions how;
  how.Diags = llvm::makeIntrusiveRefCnt<DiagnosticsEngine>(DiagnosticIDs::create(), options, new IgnoringDiagConsumer);
  how.RecoverOnError = true;
  std::unique_ptr<CompilerInvocation> invocation = createInvocation(words, how);
  if (invocation == nullptr) return nullptr;
  invocation->getFrontendOpts().Inputs = {
      FrontendInputFile(mainFile, InputKind(job.settings.isOpenCl ? Language::OpenCL : Language::CXX))};
  invocation->getFrontendOpts().DisableFree = false;
  HeaderSearchOptions& search = invocation->getHeaderSearchOpts();
  // Clang's driver adds the folders of CPATH and its like. Only the settings may name them, as they key the cache.
  std::erase_if(search.UserEntries, [&](const HeaderSearchOptions::Entry& entry) {
    if (entry.Group == frontend::Angled) return !llvm::is_contained(arguments, "-I" + entry.Path);
    return entry.Group >= frontend::CSystem && entry.Group <= frontend::ObjCXXSystem &&
           !llvm::is_contained(arguments, "-cxx-isystem" + entry.Path);
  });
  // GCC keeps omp.h and quadmath.h among its own headers.
  if (const std::string gcc = gccFolder(search).str(); !gcc.empty()) {
    search.AddPath(joinPath(gcc, "include"), frontend::After, /*IsFramework=*/false, /*IgnoreSysRoot=*/true);
  }
  return invocation;
}

std::string preludeFor(const Job& job, const CompilerInvocation& invocation) {
  const BuildSettings& settings = job.settings;
  std::string prelude;
  if (!hostIsClang(settings)) {
    prelude += identityDefinitions(llvm::sys::path::filename(gccFolder(invocation.getHeaderSearchOpts())));
  }
  if (settings.isCuda) prelude += nvccBuiltins(settings.toolkit);
  for (const std::string& file : settings.preIncludes) prelude += compose("#include \"{0}\"\n", file);
  return prelude;
}

void installCompilerIdentity(Preprocessor& preprocessor, const Job& job) {
  preprocessor.addPPCallbacks(std::make_unique<CompilerIdentity>(preprocessor, job.settings));
}

}  // namespace cudals
