#include "analysis/frontend/brace_repair.h"

#include <clang/Basic/SourceManager.h>

#include "analysis/text.h"

namespace cudals {

using namespace clang;

namespace {

class BraceRepair {
 public:
  BraceRepair(const Preprocessor& preprocessor, std::ptrdiff_t unclosed)
      : sources_(preprocessor.getSourceManager()), diagnostics_(preprocessor.getDiagnostics()), unclosed_(unclosed) {}

  std::vector<Token> run(ArrayRef<Token> tokens) {
    out_.reserve(tokens.size() + 1);
    SourceLocation statement;
    int parentheses = 0;
    for (const Token& token : tokens) {
      if (statement.isInvalid()) statement = token.getLocation();
      parentheses += static_cast<int>(token.is(tok::l_paren)) - static_cast<int>(token.is(tok::r_paren));
      if (token.is(tok::l_brace)) open_.push_back({token.getLocation(), statement});
      if (token.isNot(tok::r_brace) || close(token)) out_.push_back(token);
      if (token.isOneOf(tok::l_brace, tok::r_brace)) parentheses = 0;
      if (parentheses <= 0 && token.isOneOf(tok::l_brace, tok::r_brace, tok::semi)) statement = {};
    }
    return std::move(out_);
  }

 private:
  struct Open {
    SourceLocation brace;
    SourceLocation statement;
  };

  [[nodiscard]] std::size_t indentationAt(SourceLocation location) const {
    const auto [file, offset] = sources_.getDecomposedExpansionLoc(location);
    const StringRef line = lineAt(sources_.getBufferData(file), offset);
    return line.size() - line.ltrim(" \t").size();
  }

  /// That of the line of its `if` or its function's head, if the brace's own line continues that.
  [[nodiscard]] std::size_t indentationOf(const Open& open) const {
    return std::min(indentationAt(open.brace), indentationAt(open.statement));
  }

  /// Returns whether the brace stays.
  bool close(const Token& brace) {
    const SourceLocation location = brace.getLocation();
    if (unclosed_ != 0 && location.isFileID() && !sources_.isInSystemHeader(location)) {
      const std::size_t indentation = indentationAt(location);
      const auto fits = [&](const Open& each) { return indentationOf(each) == indentation; };
      const bool isTooDeep = !open_.empty() && indentationOf(open_.back()) < indentation && brace.isAtStartOfLine();
      if (unclosed_ < 0 && (open_.empty() || isTooDeep)) {
        report(location, "this '}' closes nothing");
        ++unclosed_;
        return false;
      }
      for (; unclosed_ > 0 && brace.isAtStartOfLine() && llvm::any_of(open_, fits) &&
             indentationOf(open_.back()) > indentation;
           --unclosed_) {
        report(open_.pop_back_val().brace, "this '{' is never closed");
        out_.push_back(brace);
      }
    }
    if (!open_.empty()) open_.pop_back();
    return true;
  }

  void report(SourceLocation location, StringRef message) {
    diagnostics_.Report(location, diagnostics_.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << message;
  }

  const SourceManager& sources_;
  DiagnosticsEngine& diagnostics_;
  std::ptrdiff_t unclosed_;
  SmallVector<Open> open_;
  std::vector<Token> out_;
};

}  // namespace

void repairBraces(std::vector<Token>& tokens, const Preprocessor& preprocessor) {
  std::ptrdiff_t unclosed = 0;
  for (const Token& token : tokens)
    unclosed += static_cast<int>(token.is(tok::l_brace)) - static_cast<int>(token.is(tok::r_brace));
  if (unclosed != 0) tokens = BraceRepair(preprocessor, unclosed).run(tokens);
}

}  // namespace cudals
