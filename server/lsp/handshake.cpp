#include "server/lsp/handshake.h"

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/rules/rule.h"
#include "protocol/uri.h"
#include "server/lsp/request.h"

namespace cudals {
namespace {

/// Null where the client says nothing.
Json at(const Json& value, const std::string& path) {
  const Json::json_pointer pointer(path);
  return value.contains(pointer) ? value[pointer] : Json();
}

ClientAbilities abilitiesFrom(const Json& capabilities) {
  const auto has = [&](const char* path) { return at(capabilities, path) == true; };
  const bool countsBytes = llvm::count(at(capabilities, "/general/positionEncodings"), Json("utf-8")) != 0;
  return {
      .encoding = countsBytes ? protocol::Encoding::Utf8 : protocol::Encoding::Utf16,
      .relatedInformation = has("/textDocument/publishDiagnostics/relatedInformation"),
      .markdown = at(capabilities, "/textDocument/hover/contentFormat/0") == "markdown",
      .documentChanges = has("/workspace/workspaceEdit/documentChanges"),
      .progress = has("/window/workDoneProgress"),
      .symbolTrees = has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
      .labelDetails = has("/textDocument/completion/completionItem/labelDetailsSupport"),
      .labelOffsets = has("/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport"),
      .actionKinds = !at(capabilities, "/textDocument/codeAction/codeActionLiteralSupport").is_null(),
      .refreshesTokens = has("/workspace/semanticTokens/refreshSupport"),
      .refreshesHints = has("/workspace/inlayHint/refreshSupport")};
}

Json capabilitiesFor(const ClientAbilities& client, bool isDiagnosticsOnly) {
  // Announcing `diagnosticProvider` as well would make editors show each finding twice.
  Json capabilities = {
      {"positionEncoding", client.encoding == protocol::Encoding::Utf8 ? "utf-8" : "utf-16"},
      {"textDocumentSync", {{"openClose", true}, {"change", 2}, {"save", true}}},
      {"hoverProvider", true},
      {"inlayHintProvider", true},
      {"codeActionProvider", true},
      {"experimental", {{"completeDiagnostics", true}}},
  };
  if (client.actionKinds)
    capabilities["codeActionProvider"] = {{"codeActionKinds", Json::array({"quickfix", "source.fixAll"})}};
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

std::vector<std::string> foldersOf(const Json& params) {
  std::vector<std::string> folders;
  const auto add = [&](const Json& uri) {
    if (const auto path = uri.is_string() ? protocol::pathOfUri(uri.get<std::string>()) : std::nullopt)
      folders.push_back(*path);
  };
  for (const Json& folder : at(params, "/workspaceFolders")) add(folder.at("uri"));
  if (folders.empty()) add(at(params, "/rootUri"));
  if (const Json root = at(params, "/rootPath"); folders.empty() && root.is_string()) folders.push_back(root);
  return folders;
}

Json optionOf(const Json& params, const std::string& name, const Json& otherwise) {
  const Json value = at(params, "/initializationOptions/" + name);
  if (!value.is_null() && value.type() != otherwise.type())
    throw protocol::RpcError(protocol::ErrorCode::InvalidParams,
                             compose("the option '{0}' must be a {1}", name, otherwise.type_name()));
  return value.is_null() ? otherwise : value;
}

}  // namespace

Handshake::Handshake(const Json& params)
    : client(abilitiesFrom(at(params, "/capabilities"))),
      project{.buildFolder = optionOf(params, "buildFolder", ""),
              .configuration = optionOf(params, "configuration", ""),
              .ruleIds = allRuleIds()} {
  for (const std::string& folder : foldersOf(params))
    client.folders[project.folders.emplace_back(realPath(folder))] = folder;
  if (!project.buildFolder.empty())
    project.buildFolder = realPath(project.buildFolder, project.folders.empty() ? "" : project.folders.front());
  result = {{"capabilities", capabilitiesFor(client, optionOf(params, "diagnosticsOnly", false))},
            {"serverInfo", {{"name", "cudals"}, {"version", CUDALS_VERSION}}}};
}

}  // namespace cudals
