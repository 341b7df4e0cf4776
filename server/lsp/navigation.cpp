// Definitions, references, calls and symbols, across the open files and the index.
#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "server/lsp/request.h"

namespace cudals {
namespace {

constexpr std::size_t mostSymbols = 200;

/// Every file that names it holds this word.
std::string wordOf(const Named& named) {
  return llvm::StringRef(named.name).ltrim('~').starts_with("operator") ? ""
                                                                        : llvm::StringRef(named.name).ltrim('~').str();
}

bool isSame(const Named& a, const Named& b) { return a.key == b.key && (!a.key.empty() || a.place == b.place); }

/// `then` gets the outlines of the open and closed files that hold `word`.
void search(const Request& request, const std::string& word, bool isLocal,
            std::function<void(const Request&, const Outlines&)> then) {
  const auto found = std::make_shared<Outlines>();
  const Join join(request, [found, then = std::move(then)](const Request& request) { then(request, *found); });
  for (const auto& [file, text] : request.workspace.texts()) {
    UnitChecker* unit = (isLocal && file != request.file) || text->find(word) == std::string::npos
                            ? nullptr
                            : request.workspace.use(file);
    if (unit == nullptr) continue;
    unit->outline(file, [found, arrive = join.expect(), file](std::optional<Outline> outline) {
      if (outline) (*found)[file] = std::make_shared<const Outline>(std::move(*outline));
      arrive();
    });
  }
  if (!isLocal) {
    request.workspace.index().findOutlines(request.workspace.texts(), word,
                                           [found, arrive = join.expect()](const Outlines& closed) {
                                             found->insert(closed.begin(), closed.end());
                                             arrive();
                                           });
  }
  join.close();
}

using Visit = llvm::function_ref<void(const Outline&, const Occurrence&, const Range&)>;

void eachOccurrence(const Outlines& outlines, Visit visit) {
  for (const auto& [file, outline] : outlines) {
    for (const Occurrence& each : outline->occurrences) visit(*outline, each, {file, each.begin, each.end});
  }
}

void withName(const Request& request, std::function<void(const Request&, const Named&)> then) {
  request.ask(wire::Topic::Name, [then = std::move(then)](const Request& request, const wire::Answer& answer) {
    if (!answer.outline || answer.outline->occurrences.empty()) {
      request.answer(nullptr);
    } else {
      then(request, answer.outline->named[answer.outline->occurrences.front().named]);
    }
  });
}

/// The same, with its place at a definition in another unit if its own unit has none.
void withDefinedName(const Request& request, std::function<void(const Request&, const Named&)> then) {
  withName(request, [then = std::move(then)](const Request& request, const Named& named) {
    const auto isOwn = [&](const std::string& folder) { return isInside(named.place.file, folder); };
    if (named.isDefined || named.key.empty() || llvm::none_of(request.workspace.folders(), isOwn)) {
      then(request, named);
      return;
    }
    search(request, wordOf(named), /*isLocal=*/false,
           [then, declared = named](const Request& request, const Outlines& outlines) {
             Named nearest = declared;
             std::size_t best = 0;
             eachOccurrence(outlines, [&](const Outline& outline, const Occurrence& each, const Range& range) {
               // Several programs may each define it.
               if (each.role != Role::Definition || !isSame(outline.named[each.named], declared) ||
                   commonHead(range.file, request.file) <= best)
                 return;
               best = commonHead(range.file, request.file);
               nearest.place = range;
             });
             then(request, nearest);
           });
  });
}

/// Outlines hold no macros, so their names are looked for in the text.
Json mentionsOf(const Request& request, const Named& macro, bool wantsDefinition, const Outlines& outlines) {
  Json locations = Json::array();
  for (const auto& [file, outline] : outlines) {
    const std::shared_ptr<const std::string> text = currentText(request.workspace.texts(), file);
    for (const llvm::StringRef word : wordsOf(*text)) {
      const auto begin = static_cast<std::uint32_t>(word.data() - text->data());
      const Range place{file, begin, static_cast<std::uint32_t>(begin + word.size())};
      if (word == macro.name && (wantsDefinition || place != macro.place))
        locations.push_back(request.translator.location(place));
    }
  }
  return locations;
}

Json callItem(const Request& request, const Named& named) {
  const Json range = request.translator.range(named.place);
  return {{"name", named.scope.empty() ? named.name : named.scope + "::" + named.name},
          {"kind", symbolKindOf(named)},
          {"detail", spelling(named.side)},
          {"uri", request.translator.uriOf(named.place.file)},
          {"range", range},
          {"selectionRange", range},
          {"data", {{"key", named.key}, {"word", wordOf(named)}}}};
}

void calls(const Request& request, bool areIncoming) {
  const Json& data = request.params.at("item").at("data");
  search(request, data.at("word"), /*isLocal=*/false,
         [areIncoming, key = data.at("key").get<std::string>()](const Request& request, const Outlines& outlines) {
           std::map<std::pair<std::string, std::string>, Json> byOther;
           eachOccurrence(outlines, [&](const Outline& outline, const Occurrence& each, const Range& range) {
             if (each.role < Role::Call || each.within == Occurrence::outside) return;
             const Named& other = outline.named[areIncoming ? each.within : each.named];
             if (outline.named[areIncoming ? each.named : each.within].key != key ||
                 other.kind > NameKind::Constructor || other.place.file.empty())
               return;
             Json& call = byOther[{other.key, other.place.file}];
             call[areIncoming ? "from" : "to"] = callItem(request, other);
             call["fromRanges"].push_back(request.translator.range(range));
           });
           const auto found = llvm::make_second_range(byOther);
           request.answer(Json::array_t(found.begin(), found.end()));
         });
}

/// Lower is better.
std::optional<int> matchOf(llvm::StringRef name, llvm::StringRef query) {
  if (name.starts_with_insensitive(query)) return name.size() == query.size() ? 0 : 1;
  if (name.contains_insensitive(query)) return 2;
  for (const char c : name) {
    if (!query.empty() && llvm::toLower(c) == llvm::toLower(query.front())) query = query.drop_front();
  }
  return query.empty() ? std::optional(3) : std::nullopt;
}

}  // namespace

void definition(const Request& request) {
  withDefinedName(request, [](const Request& request, const Named& named) {
    request.answer(named.place.file.empty() ? Json() : Json::array({request.translator.location(named.place)}));
  });
}

void references(const Request& request) {
  const bool wantsDeclarations = request.params.value(Json::json_pointer("/context/includeDeclaration"), true);
  withName(request, [wantsDeclarations](const Request& request, const Named& named) {
    search(request, wordOf(named), named.key.empty() && named.kind != NameKind::Macro,
           [named, wantsDeclarations](const Request& request, const Outlines& outlines) {
             Json locations = named.kind == NameKind::Macro ? mentionsOf(request, named, wantsDeclarations, outlines)
                                                            : Json::array();
             eachOccurrence(outlines, [&](const Outline& outline, const Occurrence& each, const Range& range) {
               if (isSame(outline.named[each.named], named) && (wantsDeclarations || !each.declares()))
                 locations.push_back(request.translator.location(range));
             });
             request.answer(std::move(locations));
           });
  });
}

void workspaceSymbols(const Request& request) {
  search(request, "", /*isLocal=*/false,
         [query = request.params.at("query").get<std::string>()](const Request& request, const Outlines& outlines) {
           std::vector<std::tuple<int, Role, Range, const Named*>> found;
           eachOccurrence(outlines, [&](const Outline& outline, const Occurrence& each, const Range& range) {
             const Named& named = outline.named[each.named];
             if (!each.declares() || named.key.empty()) return;
             if (const std::optional<int> match = matchOf(
                     query.find("::") == std::string::npos ? named.name : named.scope + "::" + named.name, query))
               found.emplace_back(*match, each.role, range, &named);
           });
           llvm::sort(found);
           Json symbols = Json::array();
           std::set<llvm::StringRef> listed;
           for (const auto& [match, role, range, named] : found) {
             const bool isNew = listed.insert(named->key).second;
             if (symbols.size() < mostSymbols &&
                 (isNew || (role == Role::Definition && named->kind != NameKind::Namespace)))
               symbols.push_back(request.translator.symbol(*named, range));
           }
           request.answer(std::move(symbols));
         });
}

void prepareCallHierarchy(const Request& request) {
  withDefinedName(request, [](const Request& request, const Named& named) {
    const bool isFunction = named.kind <= NameKind::Constructor && !named.key.empty() && !named.place.file.empty();
    request.answer(isFunction ? Json::array({callItem(request, named)}) : Json());
  });
}

void incomingCalls(const Request& request) { calls(request, /*areIncoming=*/true); }
void outgoingCalls(const Request& request) { calls(request, /*areIncoming=*/false); }

}  // namespace cudals
