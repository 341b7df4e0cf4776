// Quick fixes, and the action that applies all safe ones.
#include "analysis/fixes/combine.h"
#include "server/lsp/request.h"

namespace cudals {
namespace {

constexpr llvm::StringLiteral fixAllKind = "source.fixAll.cudals";

bool asksFor(const Json& only, llvm::StringRef kind) {
  return llvm::any_of(only, [&](const Json& each) {
    const std::string wanted = each;
    return kind == wanted || kind.starts_with(wanted + ".");
  });
}

struct Gathering {
  std::vector<ShownFinding> findings;
  std::vector<bool> isSelected;
  std::vector<std::vector<Fix>> fixes;
  bool wantsFixAll = false;
  bool insistsOnFixAll = false;
};

Json actionsFor(Gathering& gathering, Translator& translator) {
  for (std::vector<Fix>& fixes : gathering.fixes) {
    std::erase_if(fixes, [&](const Fix& fix) {
      return !llvm::all_of(fix.edits, [&](const Edit& edit) { return translator.canPlace(edit); });
    });
  }
  Json actions = Json::array();
  std::vector<std::vector<Fix>> ofFaults;
  for (const auto& [shown, isSelected, fixes] : llvm::zip(gathering.findings, gathering.isSelected, gathering.fixes)) {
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
  const std::vector<Edit> all = gathering.wantsFixAll ? combineSafeFixes(ofFaults) : std::vector<Edit>();
  const bool addsNothing =
      llvm::any_of(ofFaults, [&](const std::vector<Fix>& fixes) { return fixes.front().edits == all; });
  if (!all.empty() && (gathering.insistsOnFixAll || !addsNothing)) {
    actions.push_back({{"title", "Apply all fixes that keep the program's meaning"},
                       {"kind", fixAllKind},
                       {"edit", translator.workspaceEdit(all)}});
  }
  return actions;
}

}  // namespace

void codeActions(const Request& request) {
  const auto& [workspace, translator, file, params, answer, refuse] = request;
  const std::uint32_t begin = translator.offsetOf(file, params.at("range").at("start"));
  const std::uint32_t end = translator.offsetOf(file, params.at("range").at("end"));
  const Json only = params.value(Json::json_pointer("/context/only"), Json());
  // A fix may edit a header that has just been written.
  if (!workspace.findingsIn(file).empty()) workspace.noticeChangedInputs();
  workspace.use(file);
  const bool wantsQuickFixes = only.empty() || asksFor(only, "quickfix");

  // Taken again, without those of any unit that has just fallen behind.
  const auto gathering = std::make_shared<Gathering>(workspace.findingsIn(file));
  for (const ShownFinding& shown : gathering->findings) {
    gathering->isSelected.push_back(wantsQuickFixes && shown.shownAt.begin <= end && begin <= shown.shownAt.end);
  }
  gathering->insistsOnFixAll = asksFor(only, fixAllKind);
  gathering->wantsFixAll =
      gathering->insistsOnFixAll || (only.empty() && llvm::is_contained(gathering->isSelected, true));
  gathering->fixes.resize(gathering->findings.size());

  const Join join(request,
                  [gathering](const Request& request) { request.answer(actionsFor(*gathering, request.translator)); });
  for (std::size_t index = 0; index < gathering->findings.size(); ++index) {
    const ShownFinding& shown = gathering->findings[index];
    if (!gathering->isSelected[index] && !gathering->wantsFixAll) continue;
    workspace.unitNamed(shown.unit)
        ->fixes(shown.finding, [gathering, index, arrive = join.expect()](std::vector<Fix> fixes) {
          gathering->fixes[index] = std::move(fixes);
          arrive();
        });
  }
  join.close();
}

}  // namespace cudals
