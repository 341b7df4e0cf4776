// What a place in the text is, and what may be typed there.
#include "analysis/base/text.h"
#include "server/lsp/request.h"

namespace cudals {
namespace {

/// LSP's CompletionItemKind for each NameKind, from among those that every client knows.
constexpr std::array itemKinds = {3, 2, 4, 6, 6, 6, 5, 7, 12, 9, 7, 12, 14, 17};

llvm::StringRef textBefore(const Request& request) {
  return llvm::StringRef(*request.workspace.texts().at(request.file))
      .take_front(request.translator.offsetOf(request.file, request.params.at("position")));
}

/// By a character that was typed, and not by a command.
bool isTriggered(const Request& request) {
  return request.params.value(Json::json_pointer("/context/triggerKind"), 1) == 2;
}

std::string remarkOn(Side side, bool isUsable) {
  if (isUsable) return spelling(side).str();
  return side == Side::Kernel ? "kernel: needs -rdc=true here"
                              : compose("{0} only", side == Side::Host ? "host" : "device");
}

}  // namespace

void hover(const Request& request) {
  request.ask(wire::Topic::Hover, [](const Request& request, const wire::Answer& answer) {
    request.answer(answer.hover ? request.translator.hover(*answer.hover) : Json());
  });
}

void completion(const Request& request) {
  const llvm::StringRef before = textBefore(request);
  // Of the trigger characters, some count only as the end of an operator, and some only in a header's name.
  const bool isInInclude = lineAt(before, before.size()).ltrim(" \t#").starts_with("include");
  if (isTriggered(request) && !isInInclude && !before.ends_with(".") && !before.ends_with("->") &&
      !before.ends_with("::")) {
    request.answer(nullptr);
    return;
  }
  request.ask(wire::Topic::Candidates, [text = request.workspace.texts().at(request.file),
                                        cursor = static_cast<std::uint32_t>(before.size())](
                                           const Request& request, const wire::Answer& answer) {
    const Completion& completion = answer.completion;
    const Json range = request.translator.range(protocol::LineIndex(text), completion.wordStart, cursor);
    const bool skipsUnderscores = text->c_str()[completion.wordStart] != '_';
    Json items = Json::array();
    for (const Candidate& each : completion.candidates) {
      const std::string remark = remarkOn(each.side, each.isUsable);
      Json item = {{"label", each.name},
                   {"kind", itemKinds.at(static_cast<std::size_t>(each.kind))},
                   {"detail", remark.empty() ? each.detail
                                             : compose(each.isUsable ? "{0} {1}" : "({0}) {1}", remark, each.detail)},
                   {"sortText", compose("{0,0+4}", items.size())},
                   {"filterText", skipsUnderscores ? llvm::StringRef(each.name).ltrim('_').str() : each.name},
                   {"textEdit", {{"range", range}, {"newText", each.name}}}};
      if (!each.isUsable && request.translator.client().labelDetails) item["labelDetails"] = {{"description", remark}};
      items.push_back(std::move(item));
    }
    // With fewer than two letters, names that start with underscores are left out.
    request.answer(
        {{"isIncomplete", completion.isCut || cursor - completion.wordStart < 2}, {"items", std::move(items)}});
  });
}

void signatureHelp(const Request& request) {
  if (isTriggered(request) && textBefore(request).ends_with("<") && !textBefore(request).ends_with("<<<")) {
    request.answer(nullptr);
    return;
  }
  request.ask(wire::Topic::Signatures, [](const Request& request, const wire::Answer& answer) {
    Json signatures = Json::array();
    for (const Signature& each : answer.completion.signatures) {
      Json parameters = Json::array();
      const bool takesOffsets = request.translator.client().labelOffsets && llvm::isASCII(each.label);
      for (const auto& [begin, end] : each.parameters)
        parameters.push_back(
            {{"label", takesOffsets ? Json::array({begin, end}) : Json(each.label.substr(begin, end - begin))}});
      signatures.push_back({{"label", each.label},
                            {"parameters", std::move(parameters)},
                            {"documentation", remarkOn(each.side, each.isUsable)}});
    }
    request.answer(
        signatures.empty()
            ? Json()
            : Json{{"signatures", signatures},
                   {"activeSignature", 0},
                   {"activeParameter", answer.completion.signatures.front().parameterFor(answer.completion.argument)}});
  });
}

}  // namespace cudals
