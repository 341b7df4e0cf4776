#include "analysis/frontend/parse/hidden_macros.h"

namespace cudals {

using namespace clang;

void storeTokens(Preprocessor& preprocessor, StringRef name, ArrayRef<Token> tokens) {
  // Without a place, the macro counts as older than all code, and an edit never rewinds it.
  MacroInfo* macro = preprocessor.AllocateMacroInfo({});
  macro->setTokens(tokens, preprocessor.getPreprocessorAllocator());
  preprocessor.appendDefMacroDirective(preprocessor.getIdentifierInfo(name), macro, {});
}

ArrayRef<Token> storedTokens(Preprocessor& preprocessor, StringRef name) {
  const MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
  return macro != nullptr ? macro->tokens() : ArrayRef<Token>();
}

void storeText(Preprocessor& preprocessor, StringRef name, StringRef text) {
  Token token;
  token.startToken();
  token.setKind(tok::unknown);
  preprocessor.CreateString(text, token);
  storeTokens(preprocessor, name, token);
}

StringRef storedText(Preprocessor& preprocessor, StringRef name) {
  const ArrayRef<Token> tokens = storedTokens(preprocessor, name);
  if (tokens.empty()) return {};
  return {preprocessor.getSourceManager().getCharacterData(tokens.front().getLocation()), tokens.front().getLength()};
}

}  // namespace cudals
