// How to write `__host__` and `__device__` so that every compiler that reads them still accepts the file.
#pragma once

#include <optional>
#include <string>

#include "analysis/fixes/surroundings.h"

namespace cudals {

struct Spelling {
  /// The specifiers themselves, or a macro for them.
  std::string text;
  /// The macro holds `inline` too, and so takes the place of the one that is written.
  std::optional<Range> replaces;
  /// The lines that define the macro. They are empty unless the project has none of its own.
  std::vector<std::string> definition;
  bool isCertain = true;
};

/// `words` are the specifiers that the declaration lacks, and `place` is where they go.
Spelling spellSpecifiers(Surroundings& surroundings, FunctionId id, const Declaration& declaration, const Range& place,
                         llvm::ArrayRef<llvm::StringRef> words);

}  // namespace cudals
