#include "analysis/frontend/dialect/brace_repair.h"

#include <clang/Basic/SourceManager.h>

#include "analysis/base/text.h"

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
    for (const Token& token : tokens) {
      if (statement.isInvalid()) statement = token.getLocation();
      if (token.is(tok::semi)) endStatement(token);
      if (token.isOneOf(tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_do, tok::kw_switch, tok::kw_return))
        closeLists(token);
      if (token.is(tok::r_brace)) closeBrackets(token);
      if (token.isOneOf(tok::l_paren, tok::l_square))
        brackets_.push_back(
            {token, open_.size(), follows({tok::kw_for, tok::kw_if, tok::kw_switch, tok::kw_constexpr})});
      if (token.isOneOf(tok::r_paren, tok::r_square) && isInBrackets()) brackets_.pop_back();
      if (token.is(tok::l_brace))
        open_.push_back({token.getLocation(), statement,
                         follows({tok::equal, tok::comma, tok::kw_return}) ||
                             (follows({tok::l_brace}) && !open_.empty() && open_.back().isList) ||
                             (isInBrackets() && follows({tok::identifier}))});
      if (token.isNot(tok::r_brace) || close(token)) out_.push_back(token);
      if (!isInBrackets() && token.isOneOf(tok::l_brace, tok::r_brace, tok::semi)) statement = {};
    }
    return std::move(out_);
  }

 private:
  struct Open {
    SourceLocation brace;
    SourceLocation statement;
    /// It starts an initialiser, in which no semicolon stands.
    bool isList = false;
  };

  struct Bracket {
    Token token;
    std::size_t braces = 0;
    bool takesSemicolons = false;
  };

  [[nodiscard]] bool follows(std::initializer_list<tok::TokenKind> kinds) const {
    return !out_.empty() && llvm::is_contained(kinds, out_.back().getKind());
  }
  [[nodiscard]] bool isInBrackets() const { return !brackets_.empty() && brackets_.back().braces == open_.size(); }

  void insert(tok::TokenKind kind, const Token& place) {
    Token& token = out_.emplace_back(place);
    token.setKind(kind);
    token.setIdentifierInfo(nullptr);
  }

  /// Returns whether there was one.
  bool closeLists(const Token& next) {
    const std::ptrdiff_t before = unclosed_;
    for (; unclosed_ > 0 && !open_.empty() && open_.back().isList && !isInBrackets(); --unclosed_) {
      report(open_.pop_back_val().brace, "this '{' is never closed");
      insert(tok::r_brace, next);
    }
    return unclosed_ != before;
  }

  void closeBracket(const Token& place) {
    const Token opening = brackets_.pop_back_val().token;
    report(opening.getLocation(), opening.is(tok::l_paren) ? "this '(' is never closed" : "this '[' is never closed");
    insert(opening.is(tok::l_paren) ? tok::r_paren : tok::r_square, place);
  }

  /// Clang recovers from an open bracket at a semicolon by itself, but not from an open list.
  void endStatement(const Token& semicolon) {
    do {
      while (isInBrackets() && !brackets_.back().takesSemicolons) brackets_.pop_back();
    } while (closeLists(semicolon));
  }

  /// Clang would skip the brace in search of the bracket's end.
  void closeBrackets(const Token& brace) {
    if (!isInBrackets()) return;
    while (isInBrackets()) closeBracket(brace);
    if (open_.empty() || !open_.back().isList) insert(tok::semi, brace);
  }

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
        closeBrackets(brace);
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
  SmallVector<Bracket> brackets_;
  std::vector<Token> out_;
};

}  // namespace

void repairBraces(std::vector<Token>& tokens, const Preprocessor& preprocessor) {
  std::ptrdiff_t unclosed = 0;
  std::ptrdiff_t brackets = 0;
  for (const Token& token : tokens) {
    unclosed += static_cast<int>(token.is(tok::l_brace)) - static_cast<int>(token.is(tok::r_brace));
    brackets += static_cast<int>(token.isOneOf(tok::l_paren, tok::l_square)) -
                static_cast<int>(token.isOneOf(tok::r_paren, tok::r_square));
  }
  if (unclosed != 0 || brackets != 0) tokens = BraceRepair(preprocessor, unclosed).run(tokens);
}

}  // namespace cudals
