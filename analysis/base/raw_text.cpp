#include "analysis/base/raw_text.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/TargetParser/Triple.h>

namespace cudals {

using namespace clang;

namespace {

/// Calls `visit` with each token and its text until it returns false.
void lexRaw(const std::string& text, llvm::function_ref<bool(const Token&, StringRef)> visit) {
  static const LangOptions language = [] {
    LangOptions options;
    std::vector<std::string> includes;
    LangOptions::setLangDefaults(options, Language::CXX, llvm::Triple(), includes, LangStandard::lang_gnucxx20);
    options.CUDA = true;
    return options;
  }();
  Lexer lexer(SourceLocation::getFromRawEncoding(1), language, text.data(), text.data(), text.data() + text.size());
  Token token;
  do {
    lexer.LexFromRawLexer(token);
  } while (token.isNot(tok::eof) && visit(token, {lexer.getBufferLocation() - token.getLength(), token.getLength()}));
}

}  // namespace

std::vector<Directive> directivesOf(const std::string& text, bool leadingOnly) {
  std::vector<Directive> directives;
  bool inDirective = false;
  lexRaw(text, [&](const Token& token, StringRef spelling) {
    if (token.isAtStartOfLine()) {
      inDirective = token.is(tok::hash);
      if (inDirective) directives.push_back({{}, spelling});
    } else if (inDirective) {
      Directive& directive = directives.back();
      if (directive.name.empty()) directive.name = spelling;
      directive.text = StringRef(directive.text.begin(), spelling.end() - directive.text.begin());
    }
    return inDirective || !leadingOnly;
  });
  return directives;
}

std::vector<StringRef> tokensOf(const std::string& text) {
  std::vector<StringRef> tokens;
  lexRaw(text, [&](const Token& /*token*/, StringRef spelling) {
    tokens.push_back(spelling);
    return true;
  });
  return tokens;
}

bool hasBalancedBraces(const std::string& text) {
  int depth = 0;
  bool closesAtEnd = false;
  lexRaw(text, [&](const Token& token, StringRef spelling) {
    depth += static_cast<int>(token.is(tok::l_brace)) - static_cast<int>(token.is(tok::r_brace));
    closesAtEnd = depth == 0 && spelling.end() == text.data() + text.size();
    return depth > 0;
  });
  return closesAtEnd;
}

}  // namespace cudals
