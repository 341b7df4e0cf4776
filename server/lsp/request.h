#pragma once

#include <functional>
#include <string>

#include "server/lsp/translator.h"
#include "server/lsp/workspace.h"

namespace cudals {

/// A client's request about code, which may be answered later.
struct Request {
  Workspace& workspace;
  Translator& translator;
  /// The open file that it is about, if any.
  std::string file;
  Json params;
  std::function<void(Json)> answer;
  /// Tells the client that the text has changed since.
  std::function<void()> refuseAsStale;

  /// Asks the file's unit about `params.position`, if there is one. Once the text has changed, `then` runs only for
  /// what may be typed, which a client still has use for.
  void ask(wire::Topic topic, std::function<void(const Request&, wire::Answer)> then) const;
};

/// Waits for several answers. Then it goes on, or refuses the request if any text has changed meanwhile.
class Join {
 public:
  Join(const Request& request, std::function<void(const Request&)> then);

  /// The result is to be called when one more answer is in.
  [[nodiscard]] std::function<void()> expect() const;
  /// To be called after the last `expect`.
  void close() const { arrive(*state_); }

 private:
  struct State;
  static void arrive(State& state);

  std::shared_ptr<State> state_;
};

// Each of these answers one method.
void hover(const Request& request);
void completion(const Request& request);
void signatureHelp(const Request& request);

void semanticTokens(const Request& request);
void inlayHints(const Request& request);
void documentSymbols(const Request& request);
Json semanticTokensLegend();

void definition(const Request& request);
void references(const Request& request);
void workspaceSymbols(const Request& request);
void prepareCallHierarchy(const Request& request);
void incomingCalls(const Request& request);
void outgoingCalls(const Request& request);

void codeActions(const Request& request);

}  // namespace cudals
