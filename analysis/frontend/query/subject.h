// Finds what the cursor is on.
#pragma once

#include "analysis/facts/subject.h"
#include "analysis/frontend/collect/collector.h"
#include "analysis/frontend/parse/tree_places.h"

namespace cudals {

const clang::MacroInfo* macroAt(clang::SourceLocation token, llvm::StringRef name, clang::Preprocessor& preprocessor);

/// What the token at an offset names or declares.
std::optional<Subject> subjectAt(const std::string& file, std::uint32_t offset, Compilation& compilation,
                                 Collector& collector, const TreePlaces& places);

}  // namespace cudals
