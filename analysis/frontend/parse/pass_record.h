#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <clang/AST/DeclBase.h>
#include <clang/Lex/PPCallbacks.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include "analysis/facts/pass_differences.h"
#include "analysis/frontend/parse/architecture_condition.h"
#include "analysis/frontend/parse/trusted_code.h"

namespace cudals {

/// The places in the order of passes at which code changes. Bit 0 lies between the host and the device, and bit n
/// between the build's n-th architecture and the next.
using Boundaries = std::uint64_t;
constexpr Boundaries betweenSides = 1;

/// What the preprocessor of a device pass has done that it would do otherwise in another pass.
///
/// A conditional differs if `__CUDA_ARCH__` changes its answer, or if it tests a macro that differs. A macro differs if
/// any branch of such a conditional defines it. The passes differ where code that is not trusted does either.
class PassRecord final : public clang::PPCallbacks {
 public:
  PassRecord(clang::Preprocessor& preprocessor, SourceMap& map, const TrustedCode& trusted, const Job& job);

  /// To be called before a text is preprocessed, and then with the tokens that have come of it.
  void startText();
  void endText(llvm::ArrayRef<clang::Token> tokens);
  /// Notes that the code at a place differs.
  void addSite(clang::SourceLocation location, Boundaries boundaries);
  /// Notes that an edit has brought a name into a body, which matters if differing code may declare that name.
  void addNewName(llvm::StringRef name);
  [[nodiscard]] bool mentionsNames() const { return !mentioned_.empty(); }
  /// Where a function of trusted code may come or go, as all its declarations stand in conditionals that differ there.
  [[nodiscard]] Boundaries around(const clang::Decl& function) const;

  /// `more` holds for the unit besides what the record has. The sites in replaced bodies no longer count.
  PassDifferences differences(Boundaries more);

  /// These two carry the record into a precompiled prefix and out of it.
  void store(Boundaries more);
  void load();

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange range,
                    const clang::MacroArgs* arguments) override;
  void MacroDefined(const clang::Token& name, const clang::MacroDirective* macro) override;
  void If(clang::SourceLocation location, clang::SourceRange condition, ConditionValueKind value) override;
  void Elif(clang::SourceLocation location, clang::SourceRange condition, ConditionValueKind value,
            clang::SourceLocation start) override;
  void Ifdef(clang::SourceLocation location, const clang::Token& name, const clang::MacroDefinition& macro) override;
  void Ifndef(clang::SourceLocation location, const clang::Token& name, const clang::MacroDefinition& macro) override;
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(clang::SourceLocation location, const clang::Token& name, const clang::MacroDefinition& macro) override;
  void Elifndef(clang::SourceLocation location, const clang::Token& name, const clang::MacroDefinition& macro) override;
  void Endif(clang::SourceLocation location, clang::SourceLocation start) override;

 private:
  struct Region {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    Boundaries boundaries = 0;
  };

  [[nodiscard]] Boundaries ofMacro(const clang::Token& name) const;
  [[nodiscard]] Boundaries around(clang::SourceLocation declaration) const;
  void addToCondition(const clang::Token& token);
  Boundaries takeCondition();
  void addBranch(clang::SourceLocation location, Boundaries boundaries);
  void readBranches(clang::SourceRange conditional, Boundaries boundaries);

  clang::Preprocessor& preprocessor_;
  SourceMap& map_;
  const TrustedCode& trusted_;
  const Job& job_;
  const clang::IdentifierInfo* architecture_;
  /// The values of `__CUDA_ARCH__` in the order of the passes, from 0 for the host.
  std::vector<unsigned> values_ = {0};

  ArchitectureCondition condition_;
  Boundaries ofConditionsMacros_ = 0;
  bool testsArchitecture_ = false;
  /// One for each conditional that is open.
  std::vector<Boundaries> open_;

  llvm::StringMap<Boundaries> macros_;
  /// The names in the branches of differing conditionals, outside trusted code.
  llvm::StringSet<> mentioned_;
  /// The differing conditionals of trusted code, by file.
  std::map<std::string, std::vector<Region>> regions_;
  /// The sites in closed files by path, and those in open files one by one, as an edit may remove them.
  std::map<std::string, Boundaries> inClosedFiles_;
  std::vector<std::pair<clang::SourceLocation, Boundaries>> inOpenFiles_;
  unsigned revision_ = 0;
};

}  // namespace cudals
