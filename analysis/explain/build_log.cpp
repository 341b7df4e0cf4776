#include "analysis/explain/build_log.h"

#include <map>
#include <optional>
#include <set>

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>

#include "analysis/base/text.h"
#include "analysis/explain/log_messages.h"

namespace cudals {
namespace {

using llvm::StringRef;

constexpr std::size_t longestMessage = 16384;
constexpr std::size_t mostWrappedLines = 8;
/// The demangler recurses.
constexpr std::size_t longestName = 4096;

bool isInSymbol(char c) { return isNameCharacter(c) || c == '?' || c == '@' || c == '$'; }

/// Nothing for a word that is no mangled name.
std::optional<std::string> demangled(StringRef word) {
  if (word.size() > longestName || (!word.ltrim('_').starts_with("Z") && !word.starts_with("?"))) return std::nullopt;
  std::string plain = llvm::demangle(word);
  return plain != word ? std::optional(plain) : std::nullopt;
}

std::string withNamesDemangled(StringRef text, llvm::function_ref<void(StringRef, StringRef)> onName = nullptr) {
  std::string result;
  while (!text.empty()) {
    const StringRef word = isInSymbol(text.front()) ? text.take_while(isInSymbol) : text.take_until(isInSymbol);
    const std::optional<std::string> plain = demangled(word);
    if (plain && onName) onName(word, *plain);
    result += plain.value_or(word.str());
    text = text.drop_front(word.size());
  }
  return result;
}

/// Of `void ns::fill<float>(float*)`, it is `fill`.
std::string plainNameOf(StringRef declaration) {
  std::string outer;
  int depth = 0;
  for (const char c : declaration) {
    if (c == '(' && depth == 0) break;
    if (depth == 0) outer += c;
    depth += static_cast<int>(c == '<') - static_cast<int>(c == '>');
  }
  const std::vector<StringRef> words = wordsOf(outer);
  return words.empty() ? "" : words.back().str();
}

bool isMathFunction(StringRef name) {
  return llvm::is_contained({"sqrt", "cbrt", "pow",  "exp",   "exp2",  "log",   "log2",  "log10",   "sin",   "cos",
                             "tan",  "asin", "acos", "atan",  "atan2", "sinh",  "cosh",  "tanh",    "hypot", "fabs",
                             "fmod", "fmin", "fmax", "floor", "ceil",  "round", "trunc", "copysign"},
                            name);
}

/// Without colours, MSBuild's prefix and typographic quotes.
std::string cleaned(StringRef line) {
  if (const StringRef rest = line.ltrim().ltrim("0123456789:");
      rest.starts_with(">") && rest.size() < line.ltrim().size())
    line = rest.drop_front();
  std::string result;
  for (line = line.take_front(longestMessage); !line.empty();) {
    if (line.consume_front("\x1B[")) {
      line = line.drop_until(llvm::isAlpha).substr(1);
    } else if (line.consume_front("‘") || line.consume_front("’") || line.consume_front("`")) {
      result += '\'';
    } else {
      if (line.front() != '\r') result += line.front();
      line = line.drop_front();
    }
  }
  return result;
}

bool hasSeverity(StringRef line, llvm::ArrayRef<StringRef> severities) {
  return llvm::any_of(severities, [&](StringRef severity) {
    const std::size_t at = line.find_insensitive(severity);
    return at != StringRef::npos && (at == 0 || !isNameCharacter(line[at - 1])) &&
           line.substr(at + severity.size(), 12).contains(':');
  });
}

std::optional<LogPlace> placeIn(StringRef text) {
  // As in a.cu(12):, a.cu(12,3):, a.cu:12: and "a.cl", line 12:
  static const llvm::Regex place(R"re(^[ "]*(.*\.(cu|cuh|cl|c|cc|cpp|cxx|h|hh|hpp|inl))(\(|:|", line )([0-9]+))re",
                                 llvm::Regex::IgnoreCase);
  llvm::SmallVector<StringRef> parts;
  LogPlace found;
  if (!place.match(text.take_front(longestName), &parts) || parts[4].getAsInteger(10, found.line)) return std::nullopt;
  found.file = parts[1].substr(parts[1].contains(": ") ? parts[1].rfind(": ") + 2 : 0);
  return found;
}

/// Patterns are matched without blanks and line ends, so that it does not matter where a console has wrapped a line.
class LogReader {
 public:
  explicit LogReader(StringRef log) {
    for (const StringRef raw : llvm::split(log, '\n')) {
      const std::string line = cleaned(raw);
      lines_.push_back(
          {text_.size(), squeezed_.size(), line.empty() || hasSeverity(line, {"error", "warning", "fatal", "note"})});
      for (const char c : line) {
        if (!llvm::isSpace(c)) {
          squeezed_ += llvm::toLower(c);
          offsets_.push_back(text_.size());
        }
        text_ += c;
      }
    }
    lines_.push_back({text_.size(), squeezed_.size(), true});
    offsets_.push_back(text_.size());
  }

  LogReading read() {
    for (const LogMessage& message : logMessages()) {
      for (const StringRef pattern : message.patterns) findAll(message, pattern);
    }
    LogReading reading;
    merge(reading.faults);
    llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> others;
    llvm::SetVector<StringRef> echoes;
    for (std::size_t index = 0; index + 1 < lines_.size(); ++index) {
      const StringRef line = lineText(index);
      const auto* echo = llvm::find_if(logEchoes(), [&](StringRef each) { return line.contains(each); });
      if (echo != logEchoes().end()) {
        echoes.insert(echo->starts_with("MSB") || echo->starts_with("LNK") ? StringRef(*echo) : line.trim());
      } else if (!lines_[index].isTaken && hasSeverity(line, {"error", "fatal"})) {
        others.insert(withNamesDemangled(line.trim()));
      }
    }
    reading.otherErrors = others.takeVector();
    reading.echoes.assign(echoes.begin(), echoes.end());
    std::set<StringRef> seen;
    for (std::size_t index = 0; index + 1 < lines_.size() && reading.faults.empty(); ++index) {
      withNamesDemangled(lineText(index), [&](StringRef name, StringRef plain) {
        if (seen.insert(name).second) reading.names.emplace_back(name, plain);
      });
    }
    return reading;
  }

 private:
  struct Line {
    std::size_t start = 0;
    std::size_t squeezedStart = 0;
    bool startsMessage = false;
    bool isTaken = false;
  };

  [[nodiscard]] StringRef lineText(std::size_t index) const {
    return StringRef(text_).slice(lines_[index].start, lines_[index + 1].start);
  }
  [[nodiscard]] std::size_t lineOf(std::size_t squeezed) const {
    return llvm::partition_point(lines_, [&](const Line& line) { return line.squeezedStart <= squeezed; }) -
           lines_.begin() - 1;
  }

  void findAll(const LogMessage& message, StringRef pattern) {
    std::string bare = pattern.lower();
    std::erase(bare, ' ');
    const auto pieces = llvm::to_vector(llvm::split(bare, "{}"));
    for (std::size_t at = squeezed_.find(pieces[0]); at != std::string::npos; at = squeezed_.find(pieces[0], at + 1)) {
      if (!lines_[lineOf(at)].isTaken) match(message, pieces, at);
    }
  }

  void match(const LogMessage& message, llvm::ArrayRef<StringRef> pieces, std::size_t start) {
    const std::size_t first = lineOf(start);
    std::size_t last = lineOf(start + pieces[0].size() - 1);
    while (last < first + mostWrappedLines && !lines_[last + 1].startsMessage) ++last;
    const StringRef window = StringRef(squeezed_).take_front(lines_[last + 1].squeezedStart);
    std::vector<std::string> taken;
    std::size_t end = start + pieces[0].size();
    for (const StringRef piece : pieces.drop_front()) {
      const std::size_t next = window.find(piece, end);
      if (next == StringRef::npos || end == window.size()) return;
      const StringRef text =
          StringRef(text_).slice(offsets_[end], piece.empty() ? lines_[lineOf(end) + 1].start : offsets_[next]).trim();
      taken.push_back(withNamesDemangled(piece.empty() ? text.take_until(llvm::isSpace) : text));
      end = next + piece.size();
    }
    last = lineOf(pieces.back().empty() ? end : end - 1);
    // What goes before the message may have been wrapped too.
    constexpr std::size_t longestLead = 20;
    const StringRef lead = StringRef(text_).take_front(offsets_[start]).take_back(longestLead);
    std::size_t head = first;
    if (!lines_[first].startsMessage && hasSeverity(lead, {"error", "warning", "fatal"})) {
      while (head > 0 && head + 2 > first && !lines_[head - 1].isTaken &&
             !placeIn(StringRef(text_).slice(lines_[head].start, offsets_[start])))
        --head;
    }
    for (std::size_t index = head; index <= last; ++index) lines_[index].isTaken = true;
    record(message, std::move(taken), StringRef(text_).slice(lines_[head].start, offsets_[start]),
           StringRef(text_).slice(lines_[head].start, lines_[last + 1].start), head);
  }

  void record(const LogMessage& message, std::vector<std::string> taken, StringRef lead, StringRef whole,
              std::size_t line) {
    taken.resize(3);
    for (std::string& name : taken) name = shortened(name);
    const auto fill = [&](const char* pattern) {
      return llvm::formatv(/*Validate=*/false, pattern, taken[0], taken[1], taken[2]).str();
    };
    LogFault& fault =
        byLine_[line] = {withNamesDemangled(whole.trim()), fill(message.cause), fill(message.fix), message.rule.str()};
    if (StringRef(message.cause).contains("'{0}'")) fault.word = plainNameOf(taken[0]);
    if (std::optional<LogPlace> place = placeIn(lead)) fault.places = {std::move(*place)};
    if (fault.rule == "host-call-in-device-code" && StringRef(taken[0]).contains('<') && isMathFunction(fault.word)) {
      fault.cause = compose(
          "The argument types select the host-only template '{0}'. The device has '{1}' only for float and for double.",
          taken[0], fault.word);
      fault.fix = "Cast all arguments to float, or all to double.";
    }
  }

  void merge(std::vector<LogFault>& faults) {
    std::map<std::string, std::size_t> byCause;
    std::set<std::pair<std::string, unsigned>> explained;
    for (LogFault& fault : llvm::make_second_range(byLine_)) {
      // nvcc follows many errors with "undefined in device code" at the same place.
      const bool isNewPlace =
          fault.places.empty() || explained.emplace(fault.places[0].file, fault.places[0].line).second;
      const auto known = byCause.find(fault.cause);
      if (known != byCause.end()) {
        LogFault& first = faults[known->second];
        ++first.count;
        if (isNewPlace) llvm::append_range(first.places, fault.places);
      } else if (isNewPlace || !StringRef(fault.message).contains("undefined in device code")) {
        byCause[fault.cause] = faults.size();
        faults.push_back(std::move(fault));
      }
    }
  }

  std::string text_;
  std::string squeezed_;
  /// For each character of `squeezed_`, its place in `text_`.
  std::vector<std::uint32_t> offsets_;
  /// With one more behind the end.
  std::vector<Line> lines_;
  std::map<std::size_t, LogFault> byLine_;
};

}  // namespace

LogReading readBuildLog(StringRef log) { return LogReader(log).read(); }

}  // namespace cudals
