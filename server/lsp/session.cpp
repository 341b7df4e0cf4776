#include "server/lsp/session.h"

#include <chrono>
#include <cstdlib>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <llvm/Support/Path.h>

#include "analysis/build/toolkit.h"
#include "analysis/files.h"
#include "analysis/rules/rule.h"
#include "analysis/text.h"
#include "protocol/standard_streams.h"
#include "protocol/uri.h"
#include "server/lsp/progress.h"
#include "server/lsp/request.h"

namespace cudals {
namespace {

using protocol::ErrorCode;
using protocol::RpcError;

constexpr std::chrono::milliseconds tickInterval{250};
constexpr unsigned ticksBetweenDiskChecks = 4;

struct Feature {
  llvm::StringLiteral method;
  void (*answer)(const Request&);
};

constexpr auto features = std::to_array<Feature>({
    {"textDocument/hover", hover},
    {"textDocument/codeAction", codeActions},
    {"textDocument/inlayHint", inlayHints},
    {"textDocument/completion", completion},
    {"textDocument/signatureHelp", signatureHelp},
    {"textDocument/semanticTokens/full", semanticTokens},
    {"textDocument/documentSymbol", documentSymbols},
    {"textDocument/definition", definition},
    {"textDocument/references", references},
    {"textDocument/prepareCallHierarchy", prepareCallHierarchy},
    {"callHierarchy/incomingCalls", incomingCalls},
    {"callHierarchy/outgoingCalls", outgoingCalls},
    {"workspace/symbol", workspaceSymbols},
});

Json capabilitiesFor(const ClientAbilities& client, bool isDiagnosticsOnly) {
  // Announcing `diagnosticProvider` as well would make editors show each finding twice.
  Json capabilities = {
      {"positionEncoding", client.encoding == protocol::Encoding::Utf8 ? "utf-8" : "utf-16"},
      {"textDocumentSync", {{"openClose", true}, {"change", 2}, {"save", true}}},
      {"hoverProvider", true},
      {"inlayHintProvider", true},
      {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix", "source.fixAll"})}}},
      {"experimental", {{"completeDiagnostics", true}}},
  };
  if (isDiagnosticsOnly) return capabilities;
  capabilities.update({
      {"completionProvider", {{"triggerCharacters", Json::array({".", ">", ":", "<", "\"", "/"})}}},
      {"signatureHelpProvider", {{"triggerCharacters", Json::array({"(", ",", "<"})}}},
      {"semanticTokensProvider", {{"legend", semanticTokensLegend()}, {"full", true}}},
      {"documentSymbolProvider", true},
      {"workspaceSymbolProvider", true},
      {"definitionProvider", true},
      {"referencesProvider", true},
      {"callHierarchyProvider", true},
  });
  return capabilities;
}

std::vector<std::string> foldersOf(const Json& initialization) {
  std::vector<std::string> folders;
  const auto add = [&](const Json& uri) {
    if (const auto path = uri.is_string() ? protocol::pathOfUri(uri.get<std::string>()) : std::nullopt)
      folders.push_back(realPath(*path));
  };
  for (const Json& folder : initialization.value("workspaceFolders", Json())) add(folder.at("uri"));
  if (folders.empty()) add(initialization.value("rootUri", Json()));
  return folders;
}

class Session {
 public:
  explicit Session(boost::asio::io_context& loop)
      : loop_(loop),
        connection_(protocol::writeFrame,
                    {std::bind_front(&Session::onRequest, this), std::bind_front(&Session::onNotification, this)}),
        progress_(connection_, "Checking"),
        indexProgress_(connection_, "Indexing"),
        ticker_(loop) {}

  void receive(const protocol::Frame& frame) { connection_.receive(frame); }

  [[noreturn]] void exit() const {
    // The workers end when their input does.
    std::_Exit(isShutDown_ ? EXIT_SUCCESS : EXIT_FAILURE);
  }

 private:
  void onRequest(const std::string& method, Json& params, const Json& id) {
    if (method == "initialize" && workspace_ == nullptr) {
      connection_.answer(id, initialize(params));
    } else if (workspace_ == nullptr) {
      throw RpcError(ErrorCode::ServerNotInitialized, "the first request must be 'initialize'");
    } else if (isShutDown_ || method == "initialize") {
      throw RpcError(ErrorCode::InvalidRequest,
                     isShutDown_ ? "the server is shut down" : "the server is initialized already");
    } else if (method == "shutdown") {
      isShutDown_ = true;
      connection_.answer(id, nullptr);
    } else if (params.contains("textDocument") &&
               !protocol::pathOfUri(params["textDocument"].at("uri").get<std::string>())) {
      // A buffer that has never been saved has no build, and is not checked.
      connection_.answer(
          id, method == "textDocument/diagnostic" ? Json{{"kind", "full"}, {"items", Json::array()}} : Json());
    } else if (method == "textDocument/diagnostic") {
      const std::string file = openFileOf(params);
      pulls_.emplace_back(id, file);
      publish();
    } else if (const auto* feature =
                   llvm::find_if(features, [&](const Feature& each) { return each.method == method; });
               feature != features.end()) {
      feature->answer({*workspace_, *translator_, method.starts_with("textDocument/") ? openFileOf(params) : "",
                       std::move(params), [this, id](Json result) { connection_.answer(id, std::move(result)); },
                       [this, id] {
                         connection_.refuse(id, ErrorCode::ContentModified, "the text has changed since the request");
                       }});
    } else {
      throw RpcError(ErrorCode::MethodNotFound, "cudals does not offer " + method);
    }
  }

  void onNotification(const std::string& method, Json& params) {
    if (method == "exit") exit();
    if (workspace_ == nullptr || isShutDown_) return;
    if (method == "textDocument/didOpen") {
      open(params.at("textDocument"));
    } else if (method == "textDocument/didChange") {
      change(params);
    } else if (method == "textDocument/didClose") {
      close(openFileOf(params));
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_->noticeNewFiles();
    }
    publish();
  }

  Json initialize(const Json& params) {
    const ClientAbilities client = ClientAbilities::from(params.value("capabilities", Json::object()));
    Json options = params.value("initializationOptions", Json());
    if (options.empty()) options = Json::object();
    const Json capabilities = capabilitiesFor(client, options.value("diagnosticsOnly", false));
    ProjectOptions project{.folders = foldersOf(params),
                           .buildFolder = options.value("buildFolder", ""),
                           .configuration = options.value("configuration", ""),
                           .ruleIds = allRuleIds()};
    if (!project.buildFolder.empty())
      project.buildFolder = realPath(project.buildFolder, project.folders.empty() ? "" : project.folders.front());
    workspace_ = std::make_unique<Workspace>(loop_, std::move(project), [this] { publish(); });
    translator_ = std::make_unique<Translator>(client, workspace_->texts(), documents_);
    tick(0);
    return {{"capabilities", capabilities}, {"serverInfo", {{"name", "cudals"}, {"version", CUDALS_VERSION}}}};
  }

  [[nodiscard]] std::string openFileOf(const Json& params) const {
    const std::string uri = params.at("textDocument").at("uri");
    for (const auto& [file, document] : documents_) {
      if (document.uri == uri) return file;
    }
    const std::optional<std::string> path = protocol::pathOfUri(uri);
    if (!path || !documents_.contains(realPath(*path)))
      throw RpcError(ErrorCode::InvalidParams, uri + " is not an open file");
    return realPath(*path);
  }

  void open(Json& document) {
    const std::string uri = document.at("uri");
    const std::optional<std::string> path = protocol::pathOfUri(uri);
    if (!path) throw RpcError(ErrorCode::InvalidParams, uri + " is not a file");
    const std::string file = realPath(*path);
    std::string text = std::move(document.at("text").get_ref<std::string&>());
    documents_[file] = {uri, document.at("version")};
    workspace_->open(file, std::move(text));
  }

  void change(Json& params) {
    const std::string file = openFileOf(params);
    const std::int64_t version = params.at("textDocument").at("version");
    std::shared_ptr<const std::string> text = workspace_->texts().at(file);
    for (Json& change : params.at("contentChanges")) {
      std::string changed = std::move(change.at("text").get_ref<std::string&>());
      if (const Json range = change.value("range", Json()); !range.is_null()) {
        const protocol::LineIndex lines(text);
        const std::size_t begin = lines.offsetOf(positionFrom(range.at("start")), translator_->client().encoding);
        const std::size_t end = lines.offsetOf(positionFrom(range.at("end")), translator_->client().encoding);
        if (end < begin) throw RpcError(ErrorCode::InvalidParams, "a range ends before it starts");
        changed = std::string(*text).replace(begin, end - begin, changed);
      }
      text = std::make_shared<const std::string>(std::move(changed));
    }
    documents_.at(file).version = version;
    workspace_->change(file, std::move(text));
  }

  void close(const std::string& file) {
    connection_.notify("textDocument/publishDiagnostics",
                       {{"uri", documents_.at(file).uri}, {"diagnostics", Json::array()}});
    documents_.erase(file);
    workspace_->close(file);
  }

  Json diagnostics(const std::vector<ShownFinding>& findings) {
    Json list = Json::array();
    for (const ShownFinding& shown : findings) list.push_back(translator_->diagnostic(shown));
    return list;
  }

  /// A project file is read from disk, and shows its mistakes whether it is open or not.
  void publishMistakes() {
    const std::vector<Finding> mistakes = workspace_->projectFileMistakes();
    if (mistakes == publishedMistakes_) return;
    std::map<std::string, std::vector<ShownFinding>> byFile;
    for (const Finding& old : std::exchange(publishedMistakes_, mistakes)) byFile[old.range.file];
    for (const Finding& mistake : mistakes) byFile[mistake.range.file].push_back({mistake, mistake.range});
    for (const auto& [file, findings] : byFile) {
      connection_.notify("textDocument/publishDiagnostics",
                         {{"uri", protocol::uriOfPath(file)}, {"diagnostics", diagnostics(findings)}});
    }
  }

  void publishStatus(const std::string& file, Document& document) {
    const UnitChecker* unit = workspace_->unitFor(file);
    if (unit == nullptr || unit->settings().isOpenCl) return;
    const Toolkit& toolkit = unit->settings().toolkit;
    Json status = {{"uri", document.uri},
                   {"toolkit", toolkit.found() ? Json(compose("CUDA {0}.{1}", toolkit.major, toolkit.minor)) : Json()},
                   {"architectures", Json::array()}};
    for (const Architecture target : unit->settings().architectures) status["architectures"].push_back(target.name());
    if (std::exchange(document.status, status) != status) connection_.notify("cudals/status", std::move(status));
  }

  /// Tells the client all that it does not know yet.
  void publish() {
    for (const std::string& problem : workspace_->takeProblems())
      connection_.notify("window/showMessage", {{"type", 1}, {"message", problem}});
    if (workspace_->lacksToolkit() && !std::exchange(hasMissedToolkit_, true)) {
      connection_.notify("window/showMessage", {{"type", 2}, {"message", noToolkitAdvice.str()}});
    }
    publishMistakes();
    for (auto& [file, document] : documents_) {
      publishStatus(file, document);
      if (!workspace_->hasReported(file) || file.ends_with(ProjectFile::name)) continue;
      std::vector<ShownFinding> findings = workspace_->findingsIn(file);
      if (document.publishedVersion == document.version && document.published == findings) continue;
      connection_.notify(
          "textDocument/publishDiagnostics",
          {{"uri", document.uri}, {"version", document.version}, {"diagnostics", diagnostics(findings)}});
      document.publishedVersion = document.version;
      document.published = std::move(findings);
    }
    std::erase_if(pulls_, [&](const auto& pull) {
      const auto& [id, file] = pull;
      workspace_->hasten(file);
      if (!workspace_->isComplete(file)) return false;
      connection_.answer(id, {{"kind", "full"}, {"items", diagnostics(workspace_->findingsIn(file))}});
      return true;
    });
    if (busyFile().empty()) progress_.finish();
  }

  [[nodiscard]] std::string busyFile() const {
    const auto busy = llvm::find_if(documents_, [&](const auto& open) { return !workspace_->hasReported(open.first); });
    return busy != documents_.end() ? busy->first : "";
  }

  void showProgress() {
    progress_.tick(llvm::sys::path::filename(busyFile()).str());
    if (const auto indexed = workspace_->index().progress()) {
      indexProgress_.tick(compose("{0}/{1} units", indexed->first, indexed->second),
                          100 * indexed->first / indexed->second);
    } else {
      indexProgress_.finish();
    }
  }

  void tick(unsigned count) {
    ticker_.expires_after(tickInterval);
    ticker_.async_wait([this, count](boost::system::error_code) {
      if (isShutDown_) return;
      if (translator_->client().progress) showProgress();
      workspace_->useSpareTime();
      // Not every client can watch files.
      if (count % ticksBetweenDiskChecks == 0) {
        workspace_->noticeChangesOnDisk();
        publish();
      }
      tick(count + 1);
    });
  }

  boost::asio::io_context& loop_;
  protocol::Connection connection_;
  Progress progress_;
  Progress indexProgress_;
  boost::asio::steady_timer ticker_;
  Documents documents_;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<Translator> translator_;
  std::vector<std::pair<Json, std::string>> pulls_;
  std::vector<Finding> publishedMistakes_;
  bool hasMissedToolkit_ = false;
  bool isShutDown_ = false;
};

}  // namespace

void runLanguageServer() {
  boost::asio::io_context loop;
  const auto keepRunning = boost::asio::make_work_guard(loop);
  Session session(loop);
  protocol::readFramesInBackground(
      [&](protocol::Frame frame) {
        boost::asio::post(loop, [&session, frame = std::move(frame)] { session.receive(frame); });
      },
      [&] { boost::asio::post(loop, [&] { session.exit(); }); });
  loop.run();
  session.exit();
}

}  // namespace cudals
