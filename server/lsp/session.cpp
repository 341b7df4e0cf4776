#include "server/lsp/session.h"

#include <chrono>
#include <cstdlib>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <llvm/Support/Path.h>

#include "analysis/base/text.h"
#include "analysis/project/toolkit/toolkit.h"
#include "protocol/standard_streams.h"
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
  /// The client asks for it again when the server says so.
  bool isRefreshed = false;
};

constexpr auto features = std::to_array<Feature>({
    {"textDocument/hover", hover},
    {"textDocument/codeAction", codeActions},
    {"textDocument/inlayHint", inlayHints, true},
    {"textDocument/completion", completion},
    {"textDocument/signatureHelp", signatureHelp},
    {"textDocument/semanticTokens/full", semanticTokens, true},
    {"textDocument/documentSymbol", documentSymbols},
    {"textDocument/definition", definition},
    {"textDocument/references", references},
    {"textDocument/prepareCallHierarchy", prepareCallHierarchy},
    {"callHierarchy/incomingCalls", incomingCalls},
    {"callHierarchy/outgoingCalls", outgoingCalls},
    {"workspace/symbol", workspaceSymbols},
});

std::string uriOf(const Json& params) { return params.at("textDocument").at("uri"); }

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
    } else if (method == "textDocument/diagnostic") {
      if (Document* document = openedAs(uriOf(params))) documents_->use(*document);
      pulls_.emplace_back(id, uriOf(params));
      publish();
    } else if (const auto* feature =
                   llvm::find_if(features, [&](const Feature& each) { return each.method == method; });
               feature != features.end()) {
      answer(*feature, params, id);
    } else {
      throw RpcError(ErrorCode::MethodNotFound, "cudals does not offer " + method);
    }
  }

  void answer(const Feature& feature, Json& params, const Json& id) {
    std::string file;
    if (feature.method.starts_with("textDocument/")) {
      Document* document = documents_->find(uriOf(params));
      // Two texts of one file must not take turns for ever, each calling for a refresh.
      if (document == nullptr || (feature.isRefreshed && *document->text != *workspace_->texts().at(document->file))) {
        connection_.answer(id, nullptr);
        return;
      }
      if (!feature.isRefreshed) documents_->use(*document);
      file = document->file;
    }
    feature.answer(
        {*workspace_, *translator_, file, std::move(params),
         [this, id](Json result) { connection_.answer(id, std::move(result)); },
         [this, id] { connection_.refuse(id, ErrorCode::ContentModified, "the text has changed since the request"); }});
  }

  void onNotification(const std::string& method, Json& params) {
    if (method == "exit") exit();
    if (workspace_ == nullptr || isShutDown_) return;
    if (method == "textDocument/didOpen") {
      open(params.at("textDocument"));
    } else if (method == "textDocument/didChange") {
      if (Document* document = openedAs(uriOf(params))) change(*document, params);
    } else if (method == "textDocument/didClose") {
      if (const Document* document = openedAs(uriOf(params))) close(*document);
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_->noticeNewFiles();
    }
    publish();
  }

  Json initialize(const Json& params) {
    Handshake settled(params);
    workspace_ = std::make_unique<Workspace>(loop_, std::move(settled.project), [this] { publish(); });
    documents_ = std::make_unique<Documents>(*workspace_);
    translator_ = std::make_unique<Translator>(settled.client, workspace_->texts(), *documents_);
    tick(0);
    return settled.result;
  }

  /// Null for a buffer that has never been saved, which has no build and is not checked.
  Document* openedAs(const std::string& uri) {
    Document* document = documents_->find(uri);
    if (document == nullptr && fileOfUri(uri)) throw RpcError(ErrorCode::InvalidParams, uri + " is not an open file");
    return document;
  }

  void open(Json& document) {
    const std::string uri = document.at("uri");
    if (const std::optional<std::string> file = fileOfUri(uri))
      documents_->open({uri, *file, document.at("version"),
                        std::make_shared<const std::string>(std::move(document.at("text").get_ref<std::string&>()))});
  }

  void change(Document& document, Json& params) {
    const std::int64_t version = params.at("textDocument").at("version");
    std::shared_ptr<const std::string> text = document.text;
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
    documents_->change(document, version, std::move(text));
  }

  void close(const Document& document) {
    if (!document.file.ends_with(ProjectFile::name))
      connection_.notify("textDocument/publishDiagnostics", {{"uri", document.uri}, {"diagnostics", Json::array()}});
    documents_->close(document);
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
                         {{"uri", translator_->uriOf(file)}, {"diagnostics", diagnostics(findings)}});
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
    for (const auto& [file, inUse] : documents_->inUse()) {
      Document& document = *inUse;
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
      const auto& [id, uri] = pull;
      const Document* document = documents_->find(uri);
      std::vector<ShownFinding> findings;
      if (document != nullptr && documents_->inUse().at(document->file) != document) {
        connection_.refuse(id, ErrorCode::ContentModified, "the file has been edited by another path");
      } else if (document != nullptr) {
        workspace_->hasten(document->file);
        if (!workspace_->isComplete(document->file)) return false;
        findings = workspace_->findingsIn(document->file);
      }
      connection_.answer(id, {{"kind", "full"}, {"items", diagnostics(findings)}});
      return true;
    });
    if (busyFile().empty()) progress_.finish();
  }

  [[nodiscard]] std::string busyFile() const {
    const auto busy =
        llvm::find_if(documents_->inUse(), [&](const auto& open) { return !workspace_->hasReported(open.first); });
    return busy != documents_->inUse().end() ? busy->first : "";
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

  void refreshViews() {
    if (translator_->client().refreshesTokens) connection_.request("workspace/semanticTokens/refresh", nullptr, [] {});
    if (translator_->client().refreshesHints) connection_.request("workspace/inlayHint/refresh", nullptr, [] {});
  }

  void tick(unsigned count) {
    ticker_.expires_after(tickInterval);
    ticker_.async_wait([this, count](boost::system::error_code) {
      if (isShutDown_) return;
      if (translator_->client().progress) showProgress();
      workspace_->useSpareTime();
      if (workspace_->takeChangeFromElsewhere()) refreshViews();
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
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<Documents> documents_;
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
