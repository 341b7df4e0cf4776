#include "analysis/frontend/completion_mode.h"

#include <clang/Sema/TemplateInstCallback.h>

namespace cudals {

using namespace clang;

namespace {

/// Writes the members that Clang has no setters for. An explicit instantiation may name private ones.
void setMode(Parser& parser, const FileEntry* completedFile);

template <auto file, auto isReached, auto expectedType, auto hasGivenSignatures>
struct ModeAccess {
  friend void setMode(Parser& parser, const FileEntry* completedFile) {
    parser.getPreprocessor().*file = completedFile;
    parser.getPreprocessor().*isReached = false;
    parser.*expectedType = PreferredTypeBuilder(&parser.getActions().getASTContext(), completedFile != nullptr);
    parser.*hasGivenSignatures = false;
  }
};

template struct ModeAccess<&Preprocessor::CodeCompletionFile, &Preprocessor::CodeCompletionReached,
                           &Parser::PreferredType, &Parser::CalledSignatureHelp>;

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
    : parser_(parser), nestingBefore_(nesting()) {
  completeFor(&consumer);
  parser.getActions().TemplateInstCallbacks.push_back(std::make_unique<InstantiationWatch>());
}

CompletionMode::~CompletionMode() {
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
