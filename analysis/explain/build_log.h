// Makes sense of the output of a build.
#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

namespace cudals {

struct LogPlace {
  /// As the log spells it.
  std::string file;
  unsigned line = 0;

  bool operator==(const LogPlace&) const = default;
};

struct LogFault {
  /// The tool's own words, demangled.
  std::string message;
  std::string cause;
  std::string fix;
  std::string rule;
  /// The plain name of the function or variable that it is about, if any.
  std::string word;
  std::vector<LogPlace> places;
  unsigned count = 1;
};

struct LogReading {
  /// In the order of the log, each once.
  std::vector<LogFault> faults;
  /// The errors of which nothing is known, demangled.
  std::vector<std::string> otherErrors;
  /// Messages such as MSB3721, which only say that a step has failed.
  std::vector<std::string> echoes;
  /// For a text without any of those, its mangled names and what they stand for.
  std::vector<std::pair<std::string, std::string>> names;
};

LogReading readBuildLog(llvm::StringRef log);

}  // namespace cudals
