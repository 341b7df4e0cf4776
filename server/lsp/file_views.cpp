// What editors show of a whole file: its colours, hints and symbols.
#include "analysis/base/text.h"
#include "server/lsp/request.h"

namespace cudals {
namespace {

/// For each NameKind, an index into the legend's types.
constexpr std::array tokenTypes = {0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8};
/// For each Side, bits of the legend's modifiers.
constexpr std::array sideModifiers = {0U, 2U, 4U, 6U, 8U};

void withOutline(const Request& request, Json (*view)(const Request&, const Outline&)) {
  request.ask(wire::Topic::Outline, [view](const Request& request, const wire::Answer& answer) {
    request.answer(answer.outline ? view(request, *answer.outline) : Json());
  });
}

Json tokensOf(const Request& request, const Outline& outline) {
  const llvm::StringRef text = *request.workspace.texts().at(request.file);
  std::vector<std::uint32_t> data;
  protocol::Position previous;
  std::uint32_t covered = 0;
  for (const Occurrence& each : outline.occurrences) {
    const Named& named = outline.named[each.named];
    // An operator, or a call that a macro makes, has no name here.
    if (each.begin < covered || text.slice(each.begin, each.end) != llvm::StringRef(named.name).ltrim('~')) continue;
    covered = each.end;
    const protocol::Position begin = request.translator.positionOf(request.file, each.begin);
    data.insert(data.end(),
                {begin.line - previous.line, begin.character - (begin.line == previous.line ? previous.character : 0),
                 request.translator.positionOf(request.file, each.end).character - begin.character,
                 static_cast<std::uint32_t>(tokenTypes.at(static_cast<std::size_t>(named.kind))),
                 sideModifiers.at(static_cast<std::size_t>(named.side)) | (each.declares() ? 1U : 0U)});
    previous = begin;
  }
  return {{"data", data}};
}

Json hintsOf(const Request& request, const Outline& outline, std::uint32_t begin, std::uint32_t end) {
  Json hints = Json::array();
  for (const Hint& hint : outline.hints) {
    if (hint.offset < begin || hint.offset > end) continue;
    const bool followsBracket =
        !hint.isArgument && hint.offset > 0 && (*request.workspace.texts().at(request.file))[hint.offset - 1] == ']';
    hints.push_back({{"position", request.translator.range({request.file, hint.offset, hint.offset})["start"]},
                     {"label", hint.label},
                     {"kind", hint.isArgument ? 2 : 1},
                     {"paddingLeft", followsBracket},
                     {"paddingRight", true}});
  }
  return hints;
}

/// Takes the symbols that lie before `end` off the front of `rest`.
Json symbolTree(const Request& request, const Outline& outline, llvm::ArrayRef<Occurrence>& rest, std::uint32_t end) {
  Json symbols = Json::array();
  while (!rest.empty() && rest.front().extentEnd <= end) {
    const Occurrence& each = rest.consume_front();
    const Named& named = outline.named[each.named];
    const bool isScope = named.kind == NameKind::Type || named.kind == NameKind::Namespace;
    const bool isOutOfLine = each.within == Occurrence::outside && !named.scope.empty();
    symbols.push_back({{"name", isOutOfLine ? named.scope + "::" + named.name : named.name},
                       {"detail", spelling(named.side)},
                       {"kind", symbolKindOf(named)},
                       {"range", request.translator.range({request.file, each.extentBegin, each.extentEnd})},
                       {"selectionRange", request.translator.range({request.file, each.begin, each.end})},
                       {"children", symbolTree(request, outline, rest, isScope ? each.extentEnd : 0)}});
  }
  return symbols;
}

Json symbolsOf(const Request& request, const Outline& outline) {
  std::vector<Occurrence> declarations;
  llvm::copy_if(outline.occurrences, std::back_inserter(declarations),
                [&](const Occurrence& each) { return each.declares() && !outline.named[each.named].key.empty(); });
  llvm::ArrayRef<Occurrence> rest = declarations;
  if (request.translator.client().symbolTrees) return symbolTree(request, outline, rest, ~0U);
  Json symbols = Json::array();
  for (const Occurrence& each : declarations)
    symbols.push_back(request.translator.symbol(outline.named[each.named], {request.file, each.begin, each.end}));
  return symbols;
}

}  // namespace

Json semanticTokensLegend() {
  return {
      {"tokenTypes",
       {"function", "method", "variable", "parameter", "property", "type", "enumMember", "namespace", "typeParameter"}},
      {"tokenModifiers", {"declaration", "host", "device", "kernel"}}};
}

void semanticTokens(const Request& request) { withOutline(request, tokensOf); }
void documentSymbols(const Request& request) { withOutline(request, symbolsOf); }

void inlayHints(const Request& request) {
  const std::uint32_t begin = request.translator.offsetOf(request.file, request.params.at("range").at("start"));
  const std::uint32_t end = request.translator.offsetOf(request.file, request.params.at("range").at("end"));
  request.ask(wire::Topic::Outline, [begin, end](const Request& request, const wire::Answer& answer) {
    request.answer(answer.outline ? hintsOf(request, *answer.outline, begin, end) : Json());
  });
}

}  // namespace cudals
