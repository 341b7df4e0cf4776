#include "analysis/frontend/query/outliner.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Index/USRGeneration.h>
#include <clang/Lex/HeaderSearch.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/query/name_walker.h"
#include "analysis/frontend/query/subject.h"

namespace cudals {

using namespace clang;

namespace {

/// The declaration that stands for all instantiations and redeclarations.
const NamedDecl& originalOf(const NamedDecl& named) {
  const NamedDecl* pattern = nullptr;
  if (const auto* function = dyn_cast<FunctionDecl>(&named)) {
    pattern = function->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  } else if (const auto* record = dyn_cast<CXXRecordDecl>(&named)) {
    pattern = record->getTemplateInstantiationPattern();
  } else if (const auto* variable = dyn_cast<VarDecl>(&named)) {
    pattern = variable->getTemplateInstantiationPattern();
  } else if (const auto* owner = dyn_cast<CXXRecordDecl>(named.getDeclContext());
             owner != nullptr && owner->getTemplateInstantiationPattern() != nullptr) {
    const auto found = owner->getTemplateInstantiationPattern()->lookup(named.getDeclName());
    if (found.isSingleResult()) pattern = found.front();
  }
  // An earlier declaration of shared memory may lie in a body that has been replaced.
  const bool standsAlone = named.isLocalExternDecl() && findAnnotation(named, "shared") != nullptr;
  const NamedDecl* original = pattern != nullptr ? pattern : &named;
  return cast<NamedDecl>(*(standsAlone ? original : original->getCanonicalDecl()));
}

const NamedDecl* definitionOf(const NamedDecl& named) {
  if (const auto* function = dyn_cast<FunctionDecl>(&named)) return function->getDefinition();
  if (const auto* variable = dyn_cast<VarDecl>(&named)) return variable->getDefinition();
  if (const auto* tag = dyn_cast<TagDecl>(&named)) return tag->getDefinition();
  return &named;
}

bool isLambda(const NamedDecl* named) {
  return isa_and_nonnull<CXXMethodDecl>(named) && isLambdaCallOperator(cast<CXXMethodDecl>(named));
}

class Outliner final : public NameWalker {
 public:
  Outliner(const SourceFile& file, SourceLocation token, Compilation& compilation, const Places& places)
      : NameWalker(compilation.context(), token),
        file_(file),
        token_(token),
        sources_(compilation.sources()),
        map_(compilation.map()),
        places_(places) {}

  bool VisitCUDAKernelCallExpr(const CUDAKernelCallExpr* launch) override {
    if (launch->getConfig() == nullptr) return true;
    for (const auto& [argument, label] :
         llvm::zip(launch->getConfig()->arguments(), std::array{"grid:", "block:", "shared bytes:", "stream:"})) {
      const std::optional<Range> place =
          isa<CXXDefaultArgExpr>(argument) ? std::nullopt : places_.writtenRange(spotOf(argument->getSourceRange()));
      if (place && place->file == file_.path && places_.textIn(*place) != StringRef(label).drop_back())
        outline_.hints.push_back({place->begin, label, /*isArgument=*/true});
    }
    return true;
  }

  Outline take() {
    std::vector<Occurrence>& all = outline_.occurrences;
    llvm::stable_sort(all, [](const Occurrence& a, const Occurrence& b) { return a.begin < b.begin; });
    // A macro may use its argument twice.
    all.erase(llvm::unique(all, [](const Occurrence& a,
                                   const Occurrence& b) { return a.begin == b.begin && a.named == b.named; }),
              all.end());
    return std::move(outline_);
  }

 protected:
  bool visit(const Name& name) override {
    if (token_.isInvalid() || sources_.getSpellingLoc(name.location) == token_) add(name);
    return true;
  }

 private:
  void add(const Name& name) {
    if (isLambda(name.named)) return;
    const std::optional<Position> position = map_.positionOf(sources_.getFileLoc(name.location));
    if (!position || position->file != &file_) return;
    // What a macro's own text names shows at the macro's use, where only a call is of interest.
    const bool isWritten = sources_.getSpellingLoc(name.location) == sources_.getFileLoc(name.location);
    if (!isWritten && (name.role == Role::Reference || name.named->getAsFunction() == nullptr)) return;
    const std::uint32_t length = Lexer::MeasureTokenLength(sources_.getFileLoc(name.location), sources_,
                                                           name.named->getASTContext().getLangOpts());
    Occurrence occurrence{position->offset,
                          position->offset + length,
                          indexOf(*name.named),
                          Occurrence::outside,
                          position->offset,
                          position->offset + length,
                          name.role};
    const NamedDecl* within = name.within;
    while (isLambda(within)) within = enclosingFunction(*within);
    if (within != nullptr) occurrence.within = indexOf(*within);
    if (occurrence.declares() && enclosingFunction(*name.named) == nullptr) {
      const Stmt* body = name.role == Role::Definition ? name.named->getBody() : nullptr;
      const std::optional<Range> extent = places_.locate(
          spotOf({name.named->getBeginLoc(), body != nullptr ? body->getEndLoc() : name.named->getEndLoc()}));
      if (extent && extent->file == file_.path) {
        occurrence.extentBegin = std::min(extent->begin, occurrence.begin);
        occurrence.extentEnd = std::max(extent->end, occurrence.end);
      }
    }
    outline_.occurrences.push_back(occurrence);
  }

  std::uint32_t indexOf(const NamedDecl& written) {
    const NamedDecl& original = originalOf(written);
    const auto [known, isNew] = indices_.try_emplace(&original, outline_.named.size());
    if (!isNew) return known->second;
    const NamedDecl* definition = definitionOf(original);
    Named& named = outline_.named.emplace_back(Named{.name = original.getNameAsString(),
                                                     .kind = kindOf(original),
                                                     .side = sideOf(original),
                                                     .isDefined = definition != nullptr});
    if (named.kind == NameKind::Constructor) named.name = StringRef(named.name).split('<').first.str();
    named.place =
        places_.locate(spotOf((definition != nullptr ? *definition : original).getLocation())).value_or(Range());
    const bool isLocal = named.kind == NameKind::Parameter || named.kind == NameKind::TypeParameter ||
                         (enclosingFunction(original) != nullptr && !original.isLocalExternDecl());
    if (SmallString<128> key; !isLocal && !index::generateUSRForDecl(&original, key)) named.key = key.str();
    // Clang tells static functions apart by just the names of their files.
    if (!named.key.empty() && isa<FunctionDecl, VarDecl>(original) && !original.isExternallyVisible())
      named.key += named.place.file;
    if (const auto* scope = dyn_cast<NamedDecl>(original.getDeclContext()); scope != nullptr && !isLocal)
      named.scope = scope->getQualifiedNameAsString();
    return outline_.named.size() - 1;
  }

  const SourceFile& file_;
  SourceLocation token_;
  const SourceManager& sources_;
  SourceMap& map_;
  const Places& places_;
  Outline outline_;
  llvm::DenseMap<const Decl*, std::uint32_t> indices_;
};

/// A macro's name, or the file of an #include.
std::optional<Named> preprocessorNameAt(SourceLocation token, Compilation& compilation, const Places& places) {
  const std::optional<Range> word = places.locate(spotOf(token));
  if (!word) return std::nullopt;
  const StringRef text = places.textIn(*word);
  if (const MacroInfo* macro = macroAt(token, text, compilation.preprocessor()))
    return Named{.name = text.str(),
                 .kind = NameKind::Macro,
                 .place = places.locate(spotOf(macro->getDefinitionLoc())).value_or(Range()),
                 .isDefined = true};
  StringRef line = lineAt(places.textOf(word->file), word->begin).ltrim(" \t#");
  if (!line.consume_front("include")) return std::nullopt;
  line = line.ltrim();
  const StringRef name = line.substr(1).take_until([](char c) { return c == '"' || c == '>'; });
  const OptionalFileEntryRef includer = compilation.sources().getFileManager().getOptionalFileRef(word->file);
  if (!includer) return std::nullopt;
  const OptionalFileEntryRef found = compilation.preprocessor().getHeaderSearchInfo().LookupFile(
      name, {}, line.starts_with("<"), nullptr, nullptr, {{includer, includer->getDir()}}, nullptr, nullptr, nullptr,
      nullptr, nullptr, nullptr);
  return Named{.name = name.str(),
               .kind = NameKind::File,
               .place = {found ? realPath(found->getName()) : ""},
               .isDefined = true};
}

Outline makeOutline(const SourceFile& file, SourceLocation token, Compilation& compilation, const Collector& collector,
                    const Places& places) {
  if (std::optional<Named> named = token.isValid() ? preprocessorNameAt(token, compilation, places) : std::nullopt)
    return {{std::move(*named)}, {Occurrence()}};
  Outliner outliner(file, token, compilation, places);
  const auto walk = [&](const Decl* declaration) {
    const SourceManager& sources = compilation.sources();
    if (declaration->getLocation().isValid() &&
        compilation.map().fileOf(sources.getFileID(sources.getExpansionLoc(declaration->getLocation()))) == &file)
      outliner.TraverseDecl(declaration);
  };
  if (file.id.isValid()) {
    llvm::for_each(collector.topLevelDeclarations(), walk);
  } else {
    llvm::for_each(compilation.context().getTranslationUnitDecl()->decls(), walk);
  }
  return outliner.take();
}

}  // namespace

std::optional<Outline> outlineOf(const std::string& file, std::optional<std::uint32_t> offset, Compilation& compilation,
                                 const Collector& collector, const TreePlaces& places) {
  const SourceFile& source = compilation.map().file(file);
  if (source.readings == 0) return std::nullopt;
  // A cursor right behind a name is on it too.
  const StringRef text = places.textOf(file);
  const auto isInName = [&](std::uint32_t at) { return at < text.size() && isNameCharacter(text[at]); };
  if (offset && isInName(*offset - 1) && !isInName(*offset)) offset = *offset - 1;
  const SourceLocation token = offset ? places.tokenAt(file, *offset) : SourceLocation();
  return offset && token.isInvalid() ? Outline() : makeOutline(source, token, compilation, collector, places);
}

}  // namespace cudals
