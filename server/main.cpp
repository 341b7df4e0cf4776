#include <algorithm>
#include <csignal>
#include <string>
#include <vector>

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/WithColor.h>

#include "server/cli/check_command.h"
#include "server/cli/doctor_command.h"
#include "server/cli/explain_command.h"
#include "server/cli/rules_command.h"
#include "server/lsp/session.h"
#include "server/workers/worker_main.h"

namespace cudals {
namespace {

namespace cl = llvm::cl;

struct CommandLine {
  cl::OptionCategory category{"Options"};
  cl::opt<bool> stdio{"stdio", cl::desc("Run the language server on the standard streams (the default)"),
                      cl::cat(category)};
  cl::opt<std::string> clientProcess{"clientProcessId", cl::ReallyHidden, cl::cat(category)};

  cl::SubCommand check{"check", "Check CUDA files and folders; nvcc's flags may follow a --"};
  cl::list<std::string> paths{cl::Positional, cl::desc("[PATH...] [-- NVCC_FLAGS]"), cl::sub(check), cl::cat(category)};
  cl::opt<std::string> buildFolder{"p", cl::desc("The folder of compile_commands.json"), cl::value_desc("BUILD_DIR"),
                                   cl::sub(check), cl::cat(category)};
  cl::opt<OutputFormat> format{"format", cl::desc("How to print the findings"),
                               cl::values(clEnumValN(OutputFormat::Text, "text", "For people (the default)"),
                                          clEnumValN(OutputFormat::Json, "json", "A JSON array"),
                                          clEnumValN(OutputFormat::Sarif, "sarif", "SARIF 2.1.0"),
                                          clEnumValN(OutputFormat::MsBuild, "msbuild", "As MSBuild reads errors")),
                               cl::sub(check), cl::cat(category)};
  cl::opt<std::string> configuration{"configuration", cl::desc("Visual Studio's configuration, as in Release|x64"),
                                     cl::value_desc("NAME"), cl::sub(check), cl::cat(category)};
  cl::opt<bool> fix{"fix", cl::desc("Apply the fixes that keep the program's meaning"), cl::sub(check),
                    cl::cat(category)};
  cl::opt<unsigned> jobs{"j",
                         cl::Prefix,
                         cl::desc("How many processes to run (default: one for each core)"),
                         cl::value_desc("N"),
                         cl::sub(check),
                         cl::cat(category)};

  cl::SubCommand doctor{"doctor", "Say which toolkit, command and passes a file is checked with"};
  cl::opt<std::string> patient{cl::Positional, cl::desc("[FILE]"), cl::init("."), cl::sub(doctor), cl::cat(category)};

  cl::SubCommand explain{"explain", "Explain a build log, or a mangled name"};
  cl::opt<std::string> log{cl::Positional, cl::desc("[LOG|-|NAME]"), cl::init("-"), cl::sub(explain),
                           cl::cat(category)};

  cl::SubCommand rules{"rules", "List the rules, or explain one"};
  cl::opt<std::string> rule{cl::Positional, cl::desc("[ID]"), cl::sub(rules), cl::cat(category)};
  cl::opt<bool> reference{"reference", cl::desc("Explain all rules, as Markdown"), cl::sub(rules), cl::cat(category)};
};

ExitCode showRules(const CommandLine& line) {
  if (line.reference) {
    printRuleReference(llvm::outs());
  } else if (line.rule.empty()) {
    printRuleList(llvm::outs());
  } else if (!printRule(line.rule, llvm::outs())) {
    return couldNotCheck("there is no rule '" + line.rule + "'; 'cudals rules' lists them");
  }
  return ExitCode::Clean;
}

ExitCode run(llvm::ArrayRef<const char*> arguments) {
  if (arguments.size() == 2 && llvm::StringRef(arguments[1]) == "worker") runWorker();
  // What follows -- is nvcc's, and so are the response files named there.
  const auto own = arguments.take_until([](llvm::StringRef word) { return word == "--"; });
  CommandLine line;
  for (cl::SubCommand* command :
       {&cl::SubCommand::getTopLevel(), &line.check, &line.doctor, &line.explain, &line.rules})
    cl::HideUnrelatedOptions({&line.category, &llvm::getColorCategory()}, *command);
  cl::SetVersionPrinter([](llvm::raw_ostream& out) { out << "cudals " CUDALS_VERSION "\n"; });
  if (!cl::ParseCommandLineOptions(static_cast<int>(own.size()), own.data(),
                                   "nvcc's verdict on CUDA code, as you type\n", &llvm::errs())) {
    return ExitCode::CouldNotCheck;
  }
  if (line.rules) return showRules(line);
  if (line.explain) return runExplain(line.log, llvm::outs());
  if (line.doctor) return runDoctor(line.patient, llvm::outs());
  if (!line.check) runLanguageServer();
  CheckOptions options{line.paths,  line.buildFolder, line.configuration,
                       line.format, line.fix,         llvm::hardware_concurrency(line.jobs).compute_thread_count()};
  if (own.size() != arguments.size()) options.nvccFlags.emplace(arguments.begin() + own.size() + 1, arguments.end());
  return runCheck(options);
}

}  // namespace
}  // namespace cudals

int main(int argc, const char** argv) {
  const llvm::InitLLVM utf8Arguments(argc, argv, /*InstallPipeSignalExitHandler=*/false);
  llvm::setBugReportMsg("cudals has crashed. Please report it, with this backtrace and the code that causes it.\n");
#ifdef SIGPIPE
  // Writing to a worker that has died must not end the server.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
#endif
  const cudals::ExitCode code = cudals::run({argv, static_cast<std::size_t>(argc)});
  llvm::outs().flush();
  const bool lostOutput = llvm::outs().has_error();
  llvm::outs().clear_error();
  return static_cast<int>(lostOutput ? cudals::ExitCode::CouldNotCheck : code);
}
