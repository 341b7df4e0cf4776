#include "tests/support/fixture.h"

#include <array>
#include <stdexcept>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/fixes/combine.h"
#include "analysis/project/project.h"

namespace cudals {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

namespace {
constexpr std::array severities = {"error", "warning", "information"};
}

void PrintTo(const Finding& finding, std::ostream* out) {
  *out << compose("\n{0}:{1}-{2}: {3}: {4} [{5}]", llvm::sys::path::filename(finding.range.file), finding.range.begin,
                  finding.range.end, severities.at(static_cast<std::size_t>(finding.severity)), finding.message,
                  finding.rule);
  for (const Note& note : finding.notes)
    *out << compose("\n    {0}:{1}: {2}", llvm::sys::path::filename(note.range.file), note.range.begin, note.message);
}

Scratch::Scratch() {
  llvm::SmallString<128> folder;
  if (fs::createUniqueDirectory("cudals test", folder)) throw std::runtime_error("no scratch folder");
  root_ = realPath(folder);
}

Scratch::~Scratch() { std::ignore = fs::remove_directories(root_); }

std::string Scratch::path(StringRef name) const { return joinPath(root_, name); }

std::string Scratch::write(StringRef name, StringRef text) const {
  std::string file = path(name);
  if (fs::create_directories(llvm::sys::path::parent_path(file)) || llvm::errorToBool(replaceFile(file, text)))
    throw std::runtime_error("cannot write " + file);
  return file;
}

Job jobIn(const Scratch& folder, StringRef flags, bool devicePass) {
  static const Scratch cache;
  Project project({.folders = {folder.root()}, .extraFlags = splitCommandLine(flags), .flagsAreComplete = true});
  Job job{project.unitFor(folder.path("main.cu"), {}).value_or(BuildSettings()), {}, {folder.root()}, cache.root()};
  if (devicePass) job.pass.device = job.settings.architectures.front();
  precompile(job, "");
  return job;
}

Job jobForSample(const Scratch& folder, bool devicePass) {
  folder.write("library/library.h",
               "int onHost(int);\ninline __device__ int fromLibrary(int x) { return onHost(x); }\ninline int "
               "brokenInLibrary() { return missing; }\n");
  return jobIn(folder, compose("--extended-lambda -isystem '{0}'", folder.path("library")), devicePass);
}

Texts textsOf(const Job& job, StringRef source) { return {{job.settings.unit, std::make_shared<std::string>(source)}}; }

std::vector<Finding> findingsAfter(Analyzer& analyzer, const Texts& texts) {
  analyzer.update(texts);
  analyzer.complete([] { return false; });
  return analyzer.report().findings;
}

Checked::Checked(StringRef source, StringRef flags, const Scratch* folder)
    : source_(source),
      unit_((folder != nullptr ? *folder : ownFolder_).path("main.cu")),
      device_(jobIn(folder != nullptr ? *folder : ownFolder_, flags, true)),
      host_(jobIn(folder != nullptr ? *folder : ownFolder_, flags, false)) {
  const Texts texts = {{unit_, std::make_shared<std::string>(source)}};
  findings_ = findingsAfter(device_, texts);
  llvm::append_range(findings_, findingsAfter(host_, texts));
  std::ranges::stable_sort(findings_, {}, [](const Finding& each) { return std::tie(each.range, each.severity); });
  findings_.erase(llvm::unique(findings_, [](const Finding& a, const Finding& b) { return a.range == b.range; }),
                  findings_.end());
}

std::vector<std::string> Checked::summary() const {
  std::vector<std::string> lines;
  lines.reserve(findings_.size());
  for (const Finding& finding : findings_) {
    const std::string place = finding.range.file == unit_
                                  ? std::to_string(StringRef(source_).take_front(finding.range.begin).count('\n') + 1)
                                  : llvm::sys::path::filename(finding.range.file).str();
    lines.push_back(
        compose("{0}: {1} [{2}]", place, severities.at(static_cast<std::size_t>(finding.severity)), finding.rule));
  }
  return lines;
}

std::vector<Fix> Checked::fixes() {
  const Finding& first = findings_.at(0);
  const std::vector<Fix> onDevice = device_.fixes(first.rule, first.range);
  return onDevice.empty() ? host_.fixes(first.rule, first.range) : onDevice;
}

std::string Checked::fixed() {
  const std::vector<Fix> offered = fixes();
  return offered.empty() ? "no fix" : applyEdits(unit_, source_, offered.front().edits);
}

std::string Checked::hover(StringRef word) {
  const std::optional<Hover> found = device_.hover(unit_, source_.rfind(word));
  return found ? found->declaration + "\n" + llvm::join(found->paragraphs, "\n") : "no hover";
}

NvccVerdict runNvcc(const Scratch& folder, const std::vector<std::string>& arguments) {
  const llvm::ErrorOr<std::string> nvcc = llvm::sys::findProgramByName("nvcc");
  if (!nvcc) throw std::runtime_error("nvcc is not on PATH; scripts/test installs it");
  std::vector<StringRef> words = {*nvcc};
  llvm::append_range(words, arguments);
  const std::string log = folder.path("nvcc.log");
  const int status =
      llvm::sys::ExecuteAndWait(*nvcc, words, std::nullopt, {StringRef(), StringRef(log), StringRef(log)});
  return {status == 0, readFile(log).value_or("")};
}

NvccVerdict askNvcc(StringRef source, StringRef flags) {
  const Scratch folder;
  std::vector<std::string> arguments = splitCommandLine(flags);
  arguments.insert(arguments.end(), {folder.write("main.cu", source), "-o", folder.path("output")});
  if (!source.contains("int main(")) arguments.emplace_back("-c");
  return runNvcc(folder, arguments);
}

}  // namespace cudals
