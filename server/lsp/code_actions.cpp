#include "server/lsp/code_actions.h"

#include "analysis/fixes/combine.h"

namespace cudals {
namespace {

constexpr llvm::StringLiteral fixAllKind = "source.fixAll.cudals";

bool asksFor(const Json& only, llvm::StringRef kind) {
  return llvm::any_of(only, [&](const Json& each) {
    const std::string wanted = each;
    return kind == wanted || kind.starts_with(wanted + ".");
  });
}

struct Request {
  Texts texts;
  std::vector<ShownFinding> findings;
  std::vector<bool> isSelected;
  std::vector<std::vector<Fix>> fixes;
  bool wantsFixAll = false;
  bool insistsOnFixAll = false;
  std::size_t missing = 1;
};

Json actionsFor(const Request& request, Translator& translator) {
  Json actions = Json::array();
  std::vector<std::vector<Fix>> ofFaults;
  for (const auto& [shown, isSelected, fixes] : llvm::zip(request.findings, request.isSelected, request.fixes)) {
    if (shown.finding.severity != Severity::Information && !fixes.empty()) ofFaults.push_back(fixes);
    if (!isSelected) continue;
    for (const Fix& fix : fixes) {
      actions.push_back({{"title", fix.title},
                         {"kind", "quickfix"},
                         {"diagnostics", Json::array({translator.diagnostic(shown)})},
                         {"isPreferred", &fix == &fixes.front()},
                         {"edit", translator.workspaceEdit(fix.edits)}});
    }
  }
  const std::vector<Edit> all = request.wantsFixAll ? combineSafeFixes(ofFaults) : std::vector<Edit>();
  const bool addsNothing =
      llvm::any_of(ofFaults, [&](const std::vector<Fix>& fixes) { return fixes.front().edits == all; });
  if (!all.empty() && (request.insistsOnFixAll || !addsNothing)) {
    actions.push_back({{"title", "Apply all fixes that keep the program's meaning"},
                       {"kind", fixAllKind},
                       {"edit", translator.workspaceEdit(all)}});
  }
  return actions;
}

}  // namespace

void findCodeActions(Workspace& workspace, Translator& translator, const std::string& file, const Json& params,
                     std::function<void(Json)> then) {
  const std::uint32_t begin = translator.offsetOf(file, params.at("range").at("start"));
  const std::uint32_t end = translator.offsetOf(file, params.at("range").at("end"));
  const Json only = params.value(Json::json_pointer("/context/only"), Json());
  workspace.use(file);
  const bool wantsQuickFixes = only.empty() || asksFor(only, "quickfix");

  const auto request = std::make_shared<Request>(workspace.texts(), workspace.findingsIn(file));
  for (const ShownFinding& shown : request->findings) {
    request->isSelected.push_back(wantsQuickFixes && shown.shownAt.begin <= end && begin <= shown.shownAt.end);
  }
  request->insistsOnFixAll = asksFor(only, fixAllKind);
  request->wantsFixAll = request->insistsOnFixAll || (only.empty() && llvm::is_contained(request->isSelected, true));
  request->fixes.resize(request->findings.size());

  const auto arrive = [&workspace, &translator, request, then = std::move(then)] {
    if (--request->missing == 0) then(workspace.texts() == request->texts ? actionsFor(*request, translator) : Json());
  };
  for (std::size_t index = 0; index < request->findings.size(); ++index) {
    const ShownFinding& shown = request->findings[index];
    if (!request->isSelected[index] && !request->wantsFixAll) continue;
    ++request->missing;
    workspace.unitNamed(shown.unit)->fixes(shown.finding, [request, index, arrive](std::vector<Fix> fixes) {
      request->fixes[index] = std::move(fixes);
      arrive();
    });
  }
  arrive();
}

}  // namespace cudals
