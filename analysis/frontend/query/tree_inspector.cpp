#include "analysis/frontend/query/tree_inspector.h"

#include <set>

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Lookup.h>

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/dialect/pragmas.h"
#include "analysis/frontend/query/outliner.h"

namespace cudals {

using namespace clang;

namespace {

template <typename Kind, typename Declarations>
auto only(Declarations&& declarations) {
  return llvm::map_range(llvm::make_filter_range(declarations, llvm::IsaPred<Kind>),
                         [](const Decl* each) { return cast<Kind>(each); });
}

/// The declaration at namespace scope that a function lies in.
const Decl& outermost(const Decl& declaration) {
  const Decl* outer = &declaration;
  while (!outer->getLexicalDeclContext()->getRedeclContext()->isFileContext())
    outer = cast<Decl>(outer->getLexicalDeclContext());
  const TemplateDecl* pattern = outer->getDescribedTemplate();
  return pattern != nullptr ? *pattern : *outer;
}

class TreeInspector final : public Inspector {
 public:
  TreeInspector(Compilation& compilation, Collector& collector)
      : compilation_(compilation), collector_(collector), sources_(compilation.sources()), map_(compilation.map()) {}

  [[nodiscard]] std::optional<Range> locate(Spot spot) const override {
    if (!spot.isValid()) return std::nullopt;
    const SourceLocation first = sources_.getFileLoc(firstOf(spot));
    if (auto whole = rangeOf(first, sources_.getFileLoc(lastOf(spot)))) return whole;
    return rangeOf(first, first);
  }

  [[nodiscard]] std::optional<Range> writtenRange(Spot spot) const override {
    const CharSourceRange range =
        Lexer::makeFileCharRange(CharSourceRange::getTokenRange(firstOf(spot), lastOf(spot)), sources_, language());
    const std::optional<Position> begin = range.isValid() ? map_.positionOf(range.getBegin()) : std::nullopt;
    if (!begin) return std::nullopt;
    const std::uint32_t length = range.getEnd().getRawEncoding() - range.getBegin().getRawEncoding();
    return Range{begin->file->path, begin->offset, begin->offset + length};
  }

  [[nodiscard]] bool isInUserCode(Spot spot) const override {
    const SourceLocation location = sources_.getFileLoc(firstOf(spot));
    return spot.isValid() && !sources_.isInSystemHeader(location) && map_.positionOf(location);
  }

  [[nodiscard]] bool isInOpenFile(Spot spot) const override {
    const SourceFile* file =
        spot.isValid() ? map_.fileOf(sources_.getFileID(sources_.getFileLoc(firstOf(spot)))) : nullptr;
    return file != nullptr && file->isOpen;
  }

  [[nodiscard]] bool isBefore(Spot first, Spot second) const override {
    return first.isValid() && second.isValid() && sources_.isBeforeInTranslationUnit(firstOf(first), firstOf(second));
  }

  [[nodiscard]] Spot expansionOf(Spot spot) const override { return spotOf(sources_.getExpansionLoc(firstOf(spot))); }

  [[nodiscard]] Spot includeOf(Spot spot) const override {
    const FileID start = sources_.getFileID(sources_.getFileLoc(firstOf(spot)));
    SourceLocation include = sources_.getIncludeLoc(start);
    // A body that was parsed again counts as included from its own file.
    if (include.isValid() && map_.fileOf(sources_.getFileID(include)) == map_.fileOf(start)) {
      include = sources_.getIncludeLoc(sources_.getFileID(include));
    }
    return spotOf(include);
  }

  [[nodiscard]] StringRef textOf(const std::string& file) const override { return map_.textOf(map_.file(file)); }

  [[nodiscard]] std::optional<WarningAction> pragmaAction(Spot spot, unsigned warning) const override {
    return spot.isValid() ? pragmaActionAt(compilation_.preprocessor(), firstOf(spot), warning) : std::nullopt;
  }

  [[nodiscard]] std::string functionName(FunctionId id) const override {
    const DeclaratorDecl& declaration = collector_.declarationOf(id);
    if (const FunctionDecl* function = collector_.functionOf(id); function != nullptr && isLambdaCallOperator(function))
      return "lambda";
    return nameOf(declaration);
  }

  [[nodiscard]] std::string variableName(VariableId id) const override { return nameOf(collector_.variableOf(id)); }

  const Symbol* functionSymbol(FunctionId id) override { return symbolOf(collector_.declarationOf(id)); }
  const Symbol* variableSymbol(VariableId id) override { return symbolOf(collector_.variableOf(id)); }

  [[nodiscard]] std::vector<TypeLayout> parameterLayouts(FunctionId id) const override {
    return describeParameters(*collector_.functionOf(id));
  }
  const Flow& flowOf(FunctionId id, bool onDevice) override { return collector_.flowOf(id, onDevice); }
  const std::vector<DivergentBranch>& divergenceIn(FunctionId id) override { return collector_.divergenceIn(id); }

  [[nodiscard]] std::optional<Range> endOfDefinition(FunctionId id) const override {
    const FunctionDecl* function = collector_.functionOf(id);
    const FunctionDecl* definition = nullptr;
    const Stmt* body = function != nullptr ? function->getBody(definition) : nullptr;
    if (body == nullptr || !definition->getLexicalDeclContext()->isFileContext()) return std::nullopt;
    std::optional<Range> brace = writtenRange(spotOf(body->getEndLoc()));
    if (brace) brace->begin = brace->end;
    return brace;
  }

  [[nodiscard]] std::vector<Declaration> functionDeclarations(FunctionId id) const override {
    std::vector<Declaration> declarations;
    const FunctionDecl* function = collector_.functionOf(id);
    if (function == nullptr) return declarations;
    for (const FunctionDecl* each : writtenDeclarations(*function)) declarations.push_back(describe(*each));
    if (isLambdaCallOperator(function)) {
      if (declarations.empty()) declarations.push_back(describe(*function));
      // Outside a function, an annotation does not make a lambda an extended one.
      const SourceLocation open = cast<CXXMethodDecl>(function)->getParent()->getLocation();
      declarations.front().specifierPlace =
          enclosingFunction(*function) != nullptr ? afterBrackets(open) : std::nullopt;
    }
    return declarations;
  }

  [[nodiscard]] std::vector<Declaration> variableDeclarations(VariableId id) const override {
    const VarDecl& variable = collector_.variableOf(id);
    if (variable.isLocalExternDecl()) return {describe(variable)};
    std::vector<Declaration> declarations;
    for (const VarDecl* each : variable.redecls()) declarations.push_back(describe(*each));
    return declarations;
  }

  [[nodiscard]] std::optional<Declaration> couldBeConstexpr(Spot name) const override {
    for (const auto* variable : only<VarDecl>(collector_.topLevelDeclarations())) {
      if (variable->getLocation() == firstOf(name) && variable->isFirstDecl() && variable->hasConstantInitialization())
        return describe(*variable);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<CallShape> callAt(FunctionId caller, Spot spot) const override {
    return findCall(collector_.declarationOf(caller), spot, collector_.isDevicePass());
  }

  [[nodiscard]] std::optional<LaterFunction> laterFunction(StringRef name, FunctionId user) const override {
    const FunctionDecl* caller = collector_.functionOf(user);
    if (caller == nullptr || writtenDeclarations(*caller).empty()) return std::nullopt;
    const FunctionDecl* definition = writtenDeclarations(*caller).front()->getDefinition();
    const Decl* around = &outermost(definition != nullptr ? *definition : *caller);
    const SourceLocation use = around->getEndLoc();
    for (; !isa<TranslationUnitDecl>(around); around = cast<Decl>(around->getLexicalDeclContext())) {
      if (isa<LinkageSpecDecl>(around->getLexicalDeclContext())) continue;
      for (const NamedDecl* found :
           around->getLexicalDeclContext()->lookup(compilation_.preprocessor().getIdentifierInfo(name))) {
        const Decl* first = found->getCanonicalDecl();
        const FunctionDecl* function = first->getAsFunction();
        if (function != nullptr && function->getTypeSourceInfo() != nullptr &&
            sources_.isBeforeInTranslationUnit(use, first->getLocation())) {
          return LaterFunction{spotOf(function->getLocation()), prototypeOf(*first, *around)};
        }
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<std::string> similarNames(StringRef name, FunctionId user) const override {
    std::set<std::pair<unsigned, std::string>> ranked;
    const unsigned farthest = (name.size() + 1) / 4;
    const auto consider = [&](const DeclContext& scope) {
      for (const auto* declaration : only<NamedDecl>(scope.decls())) {
        if (declaration->getIdentifier() == nullptr || farthest == 0) continue;
        const unsigned distance = name.edit_distance(declaration->getName(), true, farthest);
        if (distance != 0 && distance <= farthest) ranked.emplace(distance, declaration->getName());
      }
    };
    const FunctionDecl* function = collector_.functionOf(user);
    for (const DeclContext* scope = function != nullptr ? function->getDefinition() : nullptr; scope != nullptr;
         scope = scope->getParent()) {
      consider(*scope);
      for (const auto* block : only<LinkageSpecDecl>(scope->decls())) consider(*block);
    }
    const auto names = llvm::make_second_range(ranked);
    return {names.begin(), names.end()};
  }

  std::optional<Subject> subjectAt(const std::string& file, std::uint32_t offset) override {
    const SourceLocation token = tokenAt(file, offset);
    const std::optional<Range> range = rangeOf(token, token);
    if (!range) return std::nullopt;
    const StringRef text = textIn(*range);
    if (std::optional<Subject> subject = findSubject(token, compilation_, collector_)) {
      subject->range = *range;
      return subject;
    }
    if (const MacroInfo* macro = macroAt(token, text, compilation_.preprocessor())) {
      const std::optional<Range> definition = isInUserCode(spotOf(macro->getDefinitionLoc()))
                                                  ? rangeOf(macro->getDefinitionLoc(), macro->getDefinitionEndLoc())
                                                  : std::nullopt;
      return Subject{*range, text.str(), "#define " + (definition ? textIn(*definition) : text).str()};
    }
    const StringRef around = textOf(file).substr(std::max(offset, 2U) - 2, 5);
    const bool isLaunch =
        (text.starts_with("<") && around.contains("<<<")) ||
        (text.starts_with(">") && around.contains(">>>") && lineAt(textOf(file), offset).contains("<<<"));
    return isLaunch ? std::optional(Subject{*range, "<<<", "<<<grid, block, sharedBytes, stream>>>"}) : std::nullopt;
  }

  std::optional<Outline> outlineOf(const std::string& file, std::optional<std::uint32_t> offset) override {
    const SourceFile& source = map_.file(file);
    if (source.readings == 0) return std::nullopt;
    // A cursor right behind a name is on it too.
    const StringRef text = textOf(file);
    const auto isInName = [&](std::uint32_t at) { return at < text.size() && isNameCharacter(text[at]); };
    if (offset && isInName(*offset - 1) && !isInName(*offset)) offset = *offset - 1;
    const SourceLocation token = offset ? tokenAt(file, *offset) : SourceLocation();
    return offset && token.isInvalid() ? Outline() : makeOutline(source, token, compilation_, collector_, *this);
  }

 private:
  [[nodiscard]] SourceLocation tokenAt(const std::string& file, std::uint32_t offset) const {
    const SourceLocation cursor = map_.locationAt(map_.file(file), offset);
    return cursor.isValid() ? Lexer::GetBeginningOfToken(cursor, sources_, language()) : cursor;
  }

  [[nodiscard]] const LangOptions& language() const { return compilation_.context().getLangOpts(); }

  const Symbol* symbolOf(const DeclaratorDecl& declaration) {
    const auto [known, isNew] = symbols_.try_emplace(&declaration);
    std::optional<Symbol>& symbol = known->second;
    if (isNew) symbol = describeSymbol(declaration, compilation_.job().settings);
    return symbol ? &*symbol : nullptr;
  }

  [[nodiscard]] std::optional<Range> rangeOf(SourceLocation first, SourceLocation last) const {
    const std::optional<Position> begin = map_.positionOf(first);
    const std::optional<Position> end = map_.positionOf(last);
    if (!begin || !end || begin->file != end->file || end->offset < begin->offset) return std::nullopt;
    const StringRef text = map_.textOf(*end->file).substr(end->offset);
    const bool isHeaderName =
        text.starts_with("<") && lineAt(map_.textOf(*end->file), end->offset).ltrim(" \t#").starts_with("include");
    const std::size_t length = isHeaderName ? std::min(text.find_first_of(">\r\n"), text.size() - 1) + 1
                                            : Lexer::MeasureTokenLength(last, sources_, language());
    return Range{begin->file->path, begin->offset, static_cast<std::uint32_t>(end->offset + length)};
  }

  /// The empty range before a token, unless that lies in the middle of a macro.
  [[nodiscard]] std::optional<Range> before(SourceLocation token) const {
    if (token.isMacroID() && !Lexer::isAtStartOfMacroExpansion(token, sources_, language(), &token))
      return std::nullopt;
    const std::optional<Position> position = map_.positionOf(token);
    return position ? std::optional(Range{position->file->path, position->offset, position->offset}) : std::nullopt;
  }

  [[nodiscard]] std::optional<Range> afterBrackets(SourceLocation open) const {
    SourceLocation last = open;
    for (int depth = 1; depth > 0;) {
      const std::optional<Token> next =
          last.isFileID() ? Lexer::findNextToken(last, sources_, language()) : std::nullopt;
      if (!next || next->is(tok::eof)) return std::nullopt;
      depth += static_cast<int>(next->is(tok::l_square)) - static_cast<int>(next->is(tok::r_square));
      last = next->getLocation();
    }
    return before(last.getLocWithOffset(1));
  }

  /// Clang starts a declaration behind the attributes that lead it.
  [[nodiscard]] std::optional<Range> startOf(const Decl& declaration) const {
    SourceLocation first = sources_.getExpansionLoc(declaration.getBeginLoc());
    for (const Attr* attribute : declaration.specific_attrs<AnnotateAttr>()) {
      const SourceLocation written = sources_.getExpansionLoc(attribute->getLocation());
      if (!attribute->isInherited() && sources_.isBeforeInTranslationUnit(written, first)) first = written;
    }
    return before(first);
  }

  /// Nothing where a declaration of the function could not stand before `user`.
  [[nodiscard]] std::optional<Prototype> prototypeOf(const Decl& declaration, const Decl& user) const {
    const FunctionDecl& function = *declaration.getAsFunction();
    const std::optional<Range> begin = startOf(declaration);
    const std::optional<Range> end = writtenRange(spotOf(function.getTypeSourceInfo()->getTypeLoc().getEndLoc()));
    const std::optional<Range> place = startOf(user);
    if (!begin || !end || !place || begin->file != end->file || function.isExternC() ||
        function.getDeclaredReturnType()->getContainedDeducedType() != nullptr) {
      return std::nullopt;
    }
    Prototype prototype{{begin->file, begin->begin, end->end}, *place};
    const StringRef head = textIn(prototype.head);
    for (const Decl* between = &user; between != nullptr && between != &declaration;
         between = between->getNextDeclInContext()) {
      const auto* named = dyn_cast<NamedDecl>(between);
      if (named != nullptr && named->getIdentifier() != nullptr && named->isFirstDecl() &&
          named->getAsFunction() == nullptr && findWord(head, named->getName()) != StringRef::npos) {
        return std::nullopt;
      }
    }
    SmallVector<SourceRange> defaults;
    for (const ParmVarDecl* parameter : function.parameters()) {
      if (parameter->hasDefaultArg()) defaults.push_back(parameter->getDefaultArgRange());
    }
    if (const auto* pattern = dyn_cast<FunctionTemplateDecl>(&declaration)) {
      for (const NamedDecl* parameter : *pattern->getTemplateParameters()) {
        if (const auto* type = dyn_cast<TemplateTypeParmDecl>(parameter);
            type != nullptr && type->hasDefaultArgument()) {
          defaults.push_back(type->getDefaultArgument().getSourceRange());
        } else if (const auto* value = dyn_cast<NonTypeTemplateParmDecl>(parameter);
                   value != nullptr && value->hasDefaultArgument()) {
          defaults.push_back(value->getDefaultArgument().getSourceRange());
        }
      }
    }
    for (const SourceRange each : defaults) {
      std::optional<Range> value = writtenRange(spotOf(each));
      if (!value) return std::nullopt;
      value->begin = textOf(value->file).take_front(value->begin).rtrim("= \t").size();
      prototype.defaults.push_back(*value);
    }
    return prototype;
  }

  [[nodiscard]] Declaration describe(const DeclaratorDecl& declaration) const {
    Declaration result{.name = spotOf(declaration.getLocation())};
    const auto* function = dyn_cast<FunctionDecl>(&declaration);
    result.saysExtern =
        (function != nullptr ? function->getStorageClass() : cast<VarDecl>(declaration).getStorageClass()) == SC_Extern;
    // In `int a, b;` a specifier would apply to both.
    const auto sharesSpecifiers = [&](const DeclaratorDecl* other) {
      return other->getInnerLocStart() == declaration.getInnerLocStart() &&
             other->getLocation() != declaration.getLocation() && !other->isImplicit();
    };
    if (declaration.getLocation().isFileID() &&
        llvm::none_of(only<DeclaratorDecl>(declaration.getLexicalDeclContext()->noload_decls()), sharesSpecifiers)) {
      result.specifierPlace = before(declaration.getInnerLocStart());
      const SourceLocation name =
          declaration.getQualifierLoc() ? declaration.getQualifierLoc().getBeginLoc() : declaration.getLocation();
      if (!result.specifierPlace) result.specifierPlace = before(name);
    }
    for (const AnnotateAttr* attribute : declaration.specific_attrs<AnnotateAttr>()) {
      if (!attribute->isInherited())
        result.specifiers.push_back(
            {("__" + attribute->getAnnotation() + "__").str(), spotOf(attribute->getLocation())});
    }
    return result;
  }

  [[nodiscard]] std::string nameOf(const NamedDecl& declaration) const {
    const PrintingPolicy policy = compilation_.context().getPrintingPolicy();
    const auto plain = [&](const NamedDecl& named) {
      std::string name;
      llvm::raw_string_ostream out(name);
      named.getNameForDiagnostic(out, policy, /*Qualified=*/false);
      return shortened(name);
    };
    std::string name = plain(declaration);
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(declaration)) name = StringRef(name).split('<').first.str();
    for (const DeclContext* scope = declaration.getDeclContext();
         !scope->isFunctionOrMethod() && !scope->isTranslationUnit(); scope = scope->getParent()) {
      const auto* named = dyn_cast<NamedDecl>(scope);
      if (named != nullptr && named->getIdentifier() != nullptr && !scope->isInlineNamespace())
        name.insert(0, plain(*named) + "::");
    }
    return name;
  }

  Compilation& compilation_;
  Collector& collector_;
  SourceManager& sources_;
  SourceMap& map_;
  std::map<const Decl*, std::optional<Symbol>> symbols_;
};

}  // namespace

std::unique_ptr<Inspector> makeInspector(Compilation& compilation, Collector& collector) {
  return std::make_unique<TreeInspector>(compilation, collector);
}

}  // namespace cudals
