#include "analysis/frontend/edit/bodies.h"

#include "analysis/base/raw_text.h"
#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

namespace {

/// The directives of a body that act beyond it, with the conditions that they may be under.
/// Nothing if there is one whose effect is not tracked.
std::optional<std::vector<StringRef>> lastingDirectives(const std::string& body) {
  std::vector<StringRef> all;
  bool lasts = false;
  if (body.find('#') == std::string::npos) return all;
  for (const Directive& directive : directivesOf(body, /*leadingOnly=*/false)) {
    if (directive.name == "pragma") {
      const StringRef pragma = directive.text.split("pragma").second.ltrim();
      const auto isLocal = [&](StringRef name) { return pragma.starts_with(name); };
      if (llvm::any_of(std::array{"unroll", "nounroll", "omp", "acc", "ivdep", "region", "endregion"}, isLocal))
        continue;
      return std::nullopt;
    }
    if (directive.name.starts_with("include") || directive.name == "line") return std::nullopt;
    lasts |= directive.name == "define" || directive.name == "undef";
    all.push_back(directive.text);
  }
  return lasts ? all : std::vector<StringRef>();
}

}  // namespace

Bodies::Bodies(Compilation& compilation, Collector& collector) : compilation_(compilation) {
  for (const FunctionId id : collector.program().declared) {
    const FunctionDecl* definition = nullptr;
    const FunctionDecl* function = collector.functionOf(id);
    if (function != nullptr && !function->isTemplateInstantiation() && function->hasBody(definition))
      add(*const_cast<FunctionDecl*>(definition));
  }
  for (auto& [file, bodies] : bodies_)
    llvm::sort(bodies, [](const Body& a, const Body& b) { return a.begin < b.begin; });
}

SourceLocation Bodies::start() const {
  const SourceManager& sources = compilation_.sources();
  SourceLocation first = sources.getLocForEndOfFile(sources.getMainFileID());
  for (const auto& [file, bodies] : bodies_) {
    const SourceLocation start = sources.getComposedLoc(file->id, bodies.front().begin);
    if (sources.isBeforeInTranslationUnit(start, first)) first = start;
  }
  return first;
}

void Bodies::add(FunctionDecl& function) {
  const auto* block = dyn_cast_or_null<CompoundStmt>(function.getBody());
  if (block == nullptr || function.isInvalidDecl() || function.isDefaulted() || function.isFromASTFile() ||
      !hasDeferredBody(function) || !block->getLBracLoc().isFileID() || !block->getRBracLoc().isFileID()) {
    return;
  }
  for (const DeclContext* scope = function.getLexicalParent(); scope->isRecord(); scope = scope->getLexicalParent()) {
    if (cast<TagDecl>(scope)->isInvalidDecl() || cast<TagDecl>(scope)->getBraceRange().isInvalid()) return;
  }
  const SourceManager& sources = compilation_.sources();
  auto [id, begin] = sources.getDecomposedLoc(block->getLBracLoc());
  const auto [lastId, last] = sources.getDecomposedLoc(block->getRBracLoc());
  const SourceFile* file = compilation_.map().fileOf(id);
  if (file == nullptr || id != lastId || !file->isOpen || file->readings != 1) return;
  const StringRef text = sources.getBufferData(id);
  if (last <= begin || text.substr(begin, 1) != "{" || text.substr(last, 1) != "}") return;
  if (isa<CXXConstructorDecl>(function)) {
    const auto [typeId, signatureEnd] =
        sources.getDecomposedExpansionLoc(function.getTypeSourceInfo()->getTypeLoc().getEndLoc());
    if (typeId != id || signatureEnd >= begin) return;
    const StringRef between =
        text.slice(signatureEnd, begin).drop_while([](char c) { return llvm::isAlpha(c) || c == ')'; }).ltrim();
    if (!between.empty() && !between.starts_with(":")) return;
    begin -= between.size();
  }
  bodies_[file].push_back({&function, begin, last + 1});
}

std::optional<SmallVector<BodyChange>> Bodies::changesTo(const SourceFile& file, StringRef after) const {
  const auto known = bodies_.find(&file);
  if (known == bodies_.end()) return std::nullopt;
  const std::vector<Body>& bodies = known->second;
  const StringRef before = compilation_.map().textOf(file);
  SmallVector<BodyChange> changes;
  // Any division of the new text will do that keeps all between the bodies, since each new body is checked to be one.
  for (std::size_t from = 0, to = 0; before.substr(from) != after.substr(to);) {
    const std::size_t difference = from + commonHead(before.substr(from), after.substr(to));
    const auto body =
        llvm::partition_point(bodies, [&](const Body& b) { return file.currentOffset(b.end) <= difference; });
    if (body == bodies.end() || file.currentOffset(body->begin) >= difference) return std::nullopt;
    const std::size_t begin = file.currentOffset(body->begin);
    const std::size_t brace = file.currentOffset(body->end) - 1;
    const std::size_t newBegin = to + (begin - from);
    std::size_t newBrace = StringRef::npos;
    if (after.substr(newBegin + 1).ends_with(before.substr(brace))) {
      newBrace = after.size() - (before.size() - brace);
    } else if (body + 1 != bodies.end()) {
      newBrace = after.find(before.slice(brace, file.currentOffset(body[1].begin) + 1), newBegin);
    }
    if (newBrace == StringRef::npos) return std::nullopt;
    const BodyChange& change = changes.emplace_back(&*body, before.slice(begin, brace + 1).str(),
                                                    after.slice(newBegin, newBrace + 1).str(), newBegin);
    const auto directives = lastingDirectives(change.before);
    if (!directives || directives != lastingDirectives(change.after)) return std::nullopt;
    from = brace + 1;
    to = newBrace + 1;
  }
  return changes;
}

std::optional<BodyChange> Bodies::at(const SourceFile& file, StringRef text, std::size_t offset) const {
  const auto changes = changesTo(file, text);
  if (!changes) return std::nullopt;
  std::size_t unchanged = offset;
  for (const BodyChange& change : *changes) {
    if (offset <= change.offset) break;
    if (offset < change.offset + change.after.size()) return change;
    unchanged += change.before.size() - change.after.size();
  }
  const std::vector<Body>& bodies = bodies_.at(&file);
  const auto body =
      llvm::partition_point(bodies, [&](const Body& b) { return file.currentOffset(b.end) <= unchanged; });
  if (body == bodies.end() || file.currentOffset(body->begin) >= unchanged) return std::nullopt;
  const std::size_t begin = file.currentOffset(body->begin);
  const std::string same = compilation_.map().textOf(file).slice(begin, file.currentOffset(body->end)).str();
  if (!lastingDirectives(same)) return std::nullopt;
  return BodyChange{&*body, same, same, offset - (unchanged - begin)};
}

SourceLocation Bodies::whereParsed(const SourceFile& file, const Body& body) const {
  return whereBodyIsParsed(*body.function, compilation_.sources().getComposedLoc(file.id, body.end - 1));
}

}  // namespace cudals
