#include "server/cli/explain_command.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/explain/build_log.h"
#include "analysis/project/file_tree.h"
#include "server/cli/output.h"

namespace cudals {
namespace {

namespace paths = llvm::sys::path;
using llvm::StringRef;

constexpr std::size_t largestLog = std::size_t{64} << 20U;
constexpr std::size_t mostShown = 5;
constexpr std::size_t mostSearches = 20;
constexpr std::size_t longestLine = 400;

/// In a declaration, a type goes before the name.
bool isDeclaration(StringRef before) {
  before = before.rtrim().rtrim("*&").rtrim();
  return !before.empty() && isNameCharacter(before.back()) && !before.ends_with("return") &&
         !before.ends_with("else") && before.find_first_of("=(") == StringRef::npos;
}

class Explainer {
 public:
  explicit Explainer(llvm::raw_ostream& out) : out_(out) {}

  void explain(const LogFault& fault) {
    line(fault.count > 1 ? compose("{0} ({1} times)", fault.message, fault.count) : fault.message);
    row("cause", fault.cause);
    row("fix", fault.fix);
    for (const LogPlace& place : llvm::ArrayRef(fault.places).take_front(mostShown)) show(place);
    if (fault.places.size() > mostShown) row("at", compose("{0} more places", fault.places.size() - mostShown));
    if (fault.places.empty() && !fault.word.empty() && ++searches_ <= mostSearches) showMentions(fault.word);
    if (!fault.rule.empty()) row("more", "cudals rules " + fault.rule);
    out_ << '\n';
  }

  void line(StringRef text) {
    out_ << printable(text.take_front(longestLine)) << (text.size() > longestLine ? "...\n" : "\n");
  }

 private:
  void row(StringRef label, const std::string& text) { line(compose("  {0,-9} {1}", label, text)); }

  const std::vector<std::string>& sources() {
    if (sources_) return *sources_;
    std::vector<std::string>& files = sources_.emplace(pathsBelow(realPath("."), 8));
    std::erase_if(files, [](StringRef file) { return !isCOrCpp(file) && !isHeader(file) && !file.ends_with(".cl"); });
    return files;
  }

  /// The log may come from another folder or machine. The file whose path ends most like its own is taken.
  void show(const LogPlace& place) {
    const std::string path = "/" + paths::convert_to_slash(place.file, paths::Style::windows);
    std::string best;
    for (const std::string& file : sources()) {
      if (paths::filename(file) == paths::filename(path) && commonTail(file, path) > commonTail(best, path))
        best = file;
    }
    const std::string text = readFile(best).value_or("");
    const auto lines = llvm::to_vector(llvm::split(text, '\n'));
    const bool isThere = !text.empty() && place.line >= 1 && place.line <= lines.size();
    row("at", isThere ? compose("{0}:{1}: {2}", displayed(best), place.line, lines[place.line - 1].trim())
                      : compose("{0}:{1}", place.file, place.line));
  }

  /// ptxas and the linkers name no line.
  void showMentions(StringRef word) {
    std::vector<std::string> uses;
    std::vector<std::string> declarations;
    for (const std::string& file : sources()) {
      const std::string text = readFile(file).value_or("");
      if (!StringRef(text).contains(word)) continue;
      for (const auto& [index, each] : llvm::enumerate(llvm::to_vector(llvm::split(text, '\n')))) {
        const StringRef code = each.split("//").first.trim();
        const std::size_t at = findWord(code, word);
        if (at != StringRef::npos && !code.starts_with("#include") && !code.starts_with("* "))
          (isDeclaration(code.take_front(at)) ? declarations : uses)
              .push_back(compose("{0}:{1}: {2}", displayed(file), index + 1, code));
      }
    }
    for (const std::string& each : llvm::ArrayRef(uses).take_front(mostShown)) row("used", each);
    for (const std::string& each : llvm::ArrayRef(declarations).take_front(mostShown)) row("declared", each);
  }

  llvm::raw_ostream& out_;
  std::optional<std::vector<std::string>> sources_;
  std::size_t searches_ = 0;
};

}  // namespace

ExitCode runExplain(const std::string& input, llvm::raw_ostream& out) {
  std::string log = input;
  if (llvm::sys::fs::exists(input) || (!input.starts_with("_Z") && !input.starts_with("?"))) {
    const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(input);
    if (!buffer) return couldNotCheck(compose("{0}: {1}", input, buffer.getError().message()));
    const StringRef bytes = (*buffer)->getBuffer();
    if (bytes.size() > largestLog) return couldNotCheck("the log is larger than 64 MiB");
    // PowerShell redirects to UTF-16.
    log.clear();
    if (!llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}) ||
        !llvm::convertUTF16ToUTF8String(llvm::ArrayRef(bytes.data(), bytes.size()), log))
      log = bytes;
  }
  const LogReading reading = readBuildLog(StringRef(log).ltrim("\xEF\xBB\xBF"));
  Explainer explainer(out);
  for (const LogFault& fault : reading.faults) explainer.explain(fault);
  for (const auto& [name, plain] : reading.names) out << name << " is " << printable(plain) << '\n';
  const bool isRecognised = !reading.faults.empty() || !reading.names.empty();
  if (!isRecognised) out << "cudals recognises nothing in this log.\n";
  if (!reading.otherErrors.empty()) out << "It has no explanation for:\n";
  for (const std::string& error : llvm::ArrayRef(reading.otherErrors).take_front(mostShown))
    explainer.line("  " + error);
  if (reading.otherErrors.size() > mostShown) out << "  and " << reading.otherErrors.size() - mostShown << " more\n";
  if (!reading.echoes.empty()) {
    const bool hasCause = !reading.faults.empty() || !reading.otherErrors.empty();
    explainer.line(compose("\"{0}\" only says that a step has failed{1}.", reading.echoes.front(),
                           hasCause ? "" : "; the cause stands before it, or in a more verbose log"));
  }
  return isRecognised ? ExitCode::Clean : ExitCode::Errors;
}

}  // namespace cudals
