#pragma once

#include <vector>

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

namespace cudals {

/// The uses of `__LINE__` and `__COUNTER__`, whose values an edit further up can change.
class PositionMacros final : public clang::PPCallbacks {
 public:
  struct Count {
    clang::SourceLocation name;
    std::uint32_t value = 0;
  };

  explicit PositionMacros(clang::Preprocessor& preprocessor)
      : preprocessor_(preprocessor),
        line_(preprocessor.getIdentifierInfo("__LINE__")),
        counter_(preprocessor.getIdentifierInfo("__COUNTER__")) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*macro*/, clang::SourceRange /*range*/,
                    const clang::MacroArgs* /*arguments*/) override {
    if (name.getIdentifierInfo() == line_) lines.push_back(name.getLocation());
    if (name.getIdentifierInfo() == counter_) counts.push_back({name.getLocation(), preprocessor_.getCounterValue()});
  }

  /// The first also has the uses of `__builtin_LINE`.
  std::vector<clang::SourceLocation> lines;
  std::vector<Count> counts;

 private:
  clang::Preprocessor& preprocessor_;
  const clang::IdentifierInfo* line_;
  const clang::IdentifierInfo* counter_;
};

}  // namespace cudals
