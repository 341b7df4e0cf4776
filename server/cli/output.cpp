#include "server/cli/output.h"

#include <array>

#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <nlohmann/json.hpp>

#include "analysis/base/files.h"
#include "analysis/rules/rule.h"
#include "protocol/uri.h"
#include "server/file_lines.h"

namespace cudals {
namespace {

using Json = nlohmann::ordered_json;
using protocol::Encoding;

class Printer {
 public:
  explicit Printer(llvm::raw_ostream& out) : out_(out), fileLines_(nothingOpen_) {}

  void text(llvm::ArrayRef<Finding> findings) {
    constexpr std::array kinds = {llvm::SourceMgr::DK_Error, llvm::SourceMgr::DK_Warning, llvm::SourceMgr::DK_Remark};
    for (const Finding& finding : findings) {
      excerpt(finding.range, kinds.at(static_cast<std::size_t>(finding.severity)),
              compose("{0} [{1}]", finding.message, finding.rule));
      for (const Note& note : finding.notes) excerpt(note.range, llvm::SourceMgr::DK_Note, note.message);
    }
  }

  void msbuild(llvm::ArrayRef<Finding> findings) {
    for (const Finding& finding : findings) {
      if (finding.severity == Severity::Information) continue;
      const Json place = region(finding.range);
      out_ << printable(compose("{0}({1},{2}): {3} {4}: {5}", finding.range.file, place["startLine"].dump(),
                                place["startColumn"].dump(), finding.severity == Severity::Error ? "error" : "warning",
                                finding.rule, finding.message))
           << '\n';
    }
  }

  void json(llvm::ArrayRef<Finding> findings) {
    constexpr std::array severities = {"error", "warning", "information"};
    const auto entry = [&](const Range& range, const std::string& message) {
      Json result = {{"file", range.file}};
      result.update(region(range));
      result["message"] = message;
      return result;
    };
    Json list = Json::array();
    for (const Finding& finding : findings) {
      Json& each = list.emplace_back(entry(finding.range, finding.message));
      each.update({{"severity", severities.at(static_cast<std::size_t>(finding.severity))},
                   {"rule", finding.rule},
                   {"notes", Json::array()}});
      for (const Note& note : finding.notes) each["notes"].push_back(entry(note.range, note.message));
    }
    print(list);
  }

  void sarif(llvm::ArrayRef<Finding> findings) {
    constexpr std::array levels = {"error", "warning", "note"};
    Json rules = Json::array();
    for (const Rule& rule : allRules()) {
      rules.push_back({{"id", rule.id},
                       {"shortDescription", sarifText(rule.summary)},
                       {"fullDescription", sarifText(rule.explanation)}});
    }
    Json results = Json::array();
    for (const Finding& finding : findings) {
      Json related = Json::array();
      for (const Note& note : finding.notes) {
        related.push_back({{"id", related.size()},
                           {"physicalLocation", sarifPlace(note.range)},
                           {"message", sarifText(note.message)}});
      }
      results.push_back({{"ruleId", finding.rule},
                         {"level", levels.at(static_cast<std::size_t>(finding.severity))},
                         {"message", sarifText(finding.message)},
                         {"locations", Json::array({{{"physicalLocation", sarifPlace(finding.range)}}})},
                         {"relatedLocations", related}});
    }
    const Json run = {{"tool", {{"driver", {{"name", "cudals"}, {"version", CUDALS_VERSION}, {"rules", rules}}}}},
                      {"columnKind", "unicodeCodePoints"},
                      {"results", results}};
    print({{"version", "2.1.0"}, {"runs", Json::array({run})}});
  }

 private:
  void excerpt(const Range& range, llvm::SourceMgr::DiagKind kind, const std::string& message) {
    constexpr std::size_t longestExcerpt = 400;
    const protocol::LineIndex& lines = fileLines_.linesOf(range.file);
    const protocol::Position begin = lines.positionOf(range.begin, Encoding::Utf32);
    const std::string_view line = lines.line(begin.line);
    // LLVM marks the range only in a line of plain ASCII, where bytes and characters agree.
    const std::pair<unsigned, unsigned> marked(
        begin.character, std::min<std::size_t>(begin.character + (range.end - range.begin), line.size()));
    const llvm::SMDiagnostic diagnostic(sources_, {}, printable(displayed(range.file)),
                                        static_cast<int>(begin.line) + 1, static_cast<int>(begin.character), kind,
                                        printable(message), printable(line), marked);
    std::string plain;
    llvm::raw_string_ostream buffer(plain);
    diagnostic.print(nullptr, line.size() <= longestExcerpt ? out_ : buffer);
    if (!plain.empty()) out_ << llvm::StringRef(plain).split('\n').first << '\n';
  }

  /// Counted from 1, in characters.
  Json region(const Range& range) {
    const protocol::LineIndex& lines = fileLines_.linesOf(range.file);
    const protocol::Position begin = lines.positionOf(range.begin, Encoding::Utf32);
    const protocol::Position end = lines.positionOf(range.end, Encoding::Utf32);
    return {{"startLine", begin.line + 1},
            {"startColumn", begin.character + 1},
            {"endLine", end.line + 1},
            {"endColumn", end.character + 1}};
  }

  Json sarifPlace(const Range& range) {
    return {{"artifactLocation", {{"uri", protocol::uriOfPath(range.file)}}}, {"region", region(range)}};
  }

  /// In SARIF's plain text, brackets make links and braces make placeholders.
  static Json sarifText(llvm::StringRef text) {
    std::string escaped;
    for (const char c : text) {
      if (c == '[' || c == ']' || c == '\\') escaped += '\\';
      if (c == '{' || c == '}') escaped += c;
      escaped += c;
    }
    return {{"text", escaped}};
  }

  void print(const Json& document) { out_ << document.dump(2, ' ', false, Json::error_handler_t::replace) << '\n'; }

  llvm::raw_ostream& out_;
  Texts nothingOpen_;
  FileLines fileLines_;
  llvm::SourceMgr sources_;
};

}  // namespace

void printFindings(llvm::ArrayRef<Finding> findings, OutputFormat format, llvm::raw_ostream& out) {
  Printer printer(out);
  if (format == OutputFormat::Text) printer.text(findings);
  if (format == OutputFormat::MsBuild) printer.msbuild(findings);
  if (format == OutputFormat::Json) printer.json(findings);
  if (format == OutputFormat::Sarif) printer.sarif(findings);
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return (c < ' ' && c != '\t') || c == '\x7F'; }, '?');
  return result;
}

std::string displayed(const std::string& file) {
  static const std::string current = realPath(".");
  if (!isInside(file, current) || !llvm::sys::path::has_relative_path(current)) return file;
  return file == current ? "." : file.substr(current.size() + 1);
}

}  // namespace cudals
