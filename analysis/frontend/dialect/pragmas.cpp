#include "analysis/frontend/dialect/pragmas.h"

#include <array>

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/Pragma.h>

#include "analysis/project/warning_numbers.h"

namespace cudals {

using namespace clang;

namespace {

constexpr std::array<llvm::StringLiteral, 2> uncheckedPragmas = {"nv_exec_check_disable", "hd_warning_disable"};

class UncheckedPragma : public PragmaHandler {
 public:
  UncheckedPragma(StringRef name, IdentifierInfo& marker) : PragmaHandler(name), marker_(marker) {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer /*introducer*/, Token& name) override {
    Token marker = name;
    marker.setIdentifierInfo(&marker_);
    preprocessor.DiscardUntilEndOfDirective();
    auto tokens = std::make_unique<Token[]>(1);  // NOLINT(modernize-avoid-c-arrays): the type that Clang takes
    tokens[0] = marker;
    preprocessor.EnterTokenStream(std::move(tokens), 1, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  }

 private:
  IdentifierInfo& marker_;
};

class DiagnosticPragma : public PragmaHandler {
 public:
  using PragmaHandler::PragmaHandler;

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer introducer, Token& name) override {
    SmallVector<Token> words;
    for (Token token = name; token.isNot(tok::eod); preprocessor.LexUnexpandedToken(token)) {
      if (!token.isOneOf(tok::identifier, tok::numeric_constant)) continue;
      Token& word = words.emplace_back();
      word.startToken();
      word.setKind(tok::identifier);
      word.setLocation(introducer.Loc);
      word.setIdentifierInfo(preprocessor.getIdentifierInfo(preprocessor.getSpelling(token)));
    }
    MacroInfo* entry = preprocessor.AllocateMacroInfo(introducer.Loc);
    entry->setDefinitionEndLoc(introducer.Loc);
    entry->setTokens(words, preprocessor.getPreprocessorAllocator());
    preprocessor.appendDefMacroDirective(&diagnosticPragmaLog(preprocessor), entry, introducer.Loc);
  }
};

}  // namespace

void addNvccPragmas(Preprocessor& preprocessor, IdentifierInfo& uncheckedMarker) {
  // The preprocessor owns its handlers.
  for (const StringRef name : uncheckedPragmas)
    preprocessor.AddPragmaHandler(new UncheckedPragma(name, uncheckedMarker));
  for (const StringRef name :
       {"nv_diag_suppress", "nv_diag_warning", "nv_diag_error", "nv_diag_default", "nv_diagnostic"}) {
    preprocessor.AddPragmaHandler(new DiagnosticPragma(name));
  }
}

bool disablesCallChecks(StringRef pragma) { return llvm::is_contained(uncheckedPragmas, pragma); }

IdentifierInfo& diagnosticPragmaLog(const Preprocessor& preprocessor) {
  return *preprocessor.getIdentifierInfo("__cudals_diagnostic_pragmas");
}

std::optional<WarningAction> pragmaActionAt(const Preprocessor& preprocessor, SourceLocation location,
                                            unsigned warning) {
  const SourceManager& sources = preprocessor.getSourceManager();
  const auto word = [](const Token& token) { return token.getIdentifierInfo()->getName(); };
  int closedScopes = 0;
  for (const MacroDirective* entry = preprocessor.getLocalMacroDirectiveHistory(&diagnosticPragmaLog(preprocessor));
       entry != nullptr; entry = entry->getPrevious()) {
    const ArrayRef<Token> words = entry->getMacroInfo()->tokens();
    const bool isScope = words.size() == 2 && word(words[0]) == "nv_diagnostic";
    const auto isOurs = [&](const Token& token) { return warning::parse(word(token)) == warning; };
    if (!isScope && llvm::none_of(words, isOurs)) continue;
    if (!sources.isBeforeInTranslationUnit(entry->getLocation(), location)) continue;
    if (isScope) {
      closedScopes = std::max(0, closedScopes + (word(words[1]) == "pop" ? 1 : -1));
    } else if (closedScopes == 0) {
      return llvm::StringSwitch<std::optional<WarningAction>>(word(words[0]))
          .Case("nv_diag_suppress", WarningAction::Suppress)
          .Case("nv_diag_warning", WarningAction::Warn)
          .Case("nv_diag_error", WarningAction::Error)
          .Default(std::nullopt);
    }
  }
  return std::nullopt;
}

}  // namespace cudals
