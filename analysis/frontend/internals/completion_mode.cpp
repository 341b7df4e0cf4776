#include "analysis/frontend/internals/completion_mode.h"

#include <clang/Sema/TemplateInstCallback.h>

namespace cudals {

using namespace clang;

namespace {

// These use members that Clang keeps private. An explicit instantiation may name them.
void setMode(Parser& parser, const FileEntry* completedFile);
std::size_t lexerDepth(const Preprocessor& preprocessor);
void dropLookahead(Preprocessor& preprocessor);

template <auto File, auto IsReached, auto ExpectedType, auto HasGivenSignatures, auto Lexers, auto Lookahead,
          auto LookaheadPlace>
struct Access {
  friend void setMode(Parser& parser, const FileEntry* completedFile) {
    parser.getPreprocessor().*File = completedFile;
    parser.getPreprocessor().*IsReached = false;
    parser.*ExpectedType = PreferredTypeBuilder(&parser.getActions().getASTContext(), completedFile != nullptr);
    parser.*HasGivenSignatures = false;
  }
  friend std::size_t lexerDepth(const Preprocessor& preprocessor) { return (preprocessor.*Lexers).size(); }
  friend void dropLookahead(Preprocessor& preprocessor) {
    (preprocessor.*Lookahead).clear();
    preprocessor.*LookaheadPlace = 0;
  }
};

template struct Access<&Preprocessor::CodeCompletionFile, &Preprocessor::CodeCompletionReached, &Parser::PreferredType,
                       &Parser::CalledSignatureHelp, &Preprocessor::IncludeMacroStack, &Preprocessor::CachedTokens,
                       &Preprocessor::CachedLexPos>;

/// Clang falls silent at the completion's place. But an error in an instantiation comes only once, and must be seen.
class InstantiationWatch final : public TemplateInstantiationCallback {
 public:
  void initialize(const Sema& /*sema*/) override {}
  void finalize(const Sema& /*sema*/) override {}
  void atTemplateBegin(const Sema& sema, const Sema::CodeSynthesisContext& /*work*/) override {
    sema.getDiagnostics().setSuppressAllDiagnostics(false);
  }
  void atTemplateEnd(const Sema& /*sema*/, const Sema::CodeSynthesisContext& /*work*/) override {}
};

}  // namespace

CompletionMode::CompletionMode(Parser& parser, CodeCompleteConsumer& consumer)
    : parser_(parser),
      nestingBefore_(nesting()),
      tokenBefore_(parser.getCurToken()),
      lexersBefore_(lexerDepth(parser.getPreprocessor())) {
  completeFor(&consumer);
  parser.getActions().TemplateInstCallbacks.push_back(std::make_unique<InstantiationWatch>());
}

CompletionMode::~CompletionMode() {
  // The parser has stopped in mid-text, and has freed tokens that it had yet to read.
  Preprocessor& preprocessor = parser_.getPreprocessor();
  dropLookahead(preprocessor);
  while (lexerDepth(preprocessor) > lexersBefore_) preprocessor.RemoveTopOfLexerStack();
  const_cast<Token&>(parser_.getCurToken()) = tokenBefore_;
  completeFor(nullptr);
  parser_.getActions().TemplateInstCallbacks.pop_back();
  parser_.getActions().getDiagnostics().setSuppressAllDiagnostics(false);
}

CompletionMode::Nesting CompletionMode::nesting() const {
  const Sema& sema = parser_.getActions();
  return {sema.getCurScope(), sema.CurContext, sema.FunctionScopes.size(), sema.ExprEvalContexts.size()};
}

void CompletionMode::completeFor(CodeCompleteConsumer* consumer) {
  const SourceManager& sources = parser_.getPreprocessor().getSourceManager();
  setMode(parser_, consumer != nullptr ? sources.getFileEntryForID(sources.getMainFileID()) : nullptr);
  parser_.getActions().CodeCompletion().CodeCompleter = consumer;
}

}  // namespace cudals
