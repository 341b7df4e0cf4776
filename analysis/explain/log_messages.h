#pragma once

#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace cudals {

/// A message that a build tool prints.
struct LogMessage {
  /// Its wordings. Case and blanks do not matter. `{}` takes any text, and at the end the next word.
  std::vector<llvm::StringRef> patterns;
  /// `{0}` to `{2}` stand for what the pattern has taken, demangled. The first is what to look for in the sources.
  const char* cause;
  const char* fix;
  /// The rule that finds it while typing, if any.
  llvm::StringLiteral rule = "";
};

/// The more specific ones come first.
llvm::ArrayRef<LogMessage> logMessages();

/// Messages that only say that something before them has failed.
llvm::ArrayRef<llvm::StringLiteral> logEchoes();

}  // namespace cudals
