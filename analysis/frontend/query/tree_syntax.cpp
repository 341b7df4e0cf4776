#include "analysis/frontend/query/tree_syntax.h"

#include <set>

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Lookup.h>

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/query/call_shape.h"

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

void addNamesOfDeclarations(const Decl& declaration, std::vector<Spot>& names) {
  if (const FunctionDecl* function = declaration.getAsFunction()) {
    for (const FunctionDecl* each : function->redecls()) names.push_back(spotOf(each->getLocation()));
  }
}

/// The next declaration in the text, even if the namespace around this one ends first.
const Decl* nextAfter(const Decl& declaration) {
  if (const Decl* next = declaration.getNextDeclInContext()) return next;
  const auto* around = cast<Decl>(declaration.getLexicalDeclContext());
  return isa<TranslationUnitDecl>(around) ? nullptr : nextAfter(*around);
}

/// Whether a declaration introduces one of the words, or may change what they mean.
bool introduces(const Decl& declaration, ArrayRef<StringRef> words) {
  const auto* named = dyn_cast<NamedDecl>(&declaration);
  if (isa<UsingDirectiveDecl>(declaration) || (named != nullptr && named->getIdentifier() != nullptr &&
                                               named->isFirstDecl() && llvm::is_contained(words, named->getName())))
    return true;
  return isa<NamespaceDecl, LinkageSpecDecl, EnumDecl>(declaration) &&
         llvm::any_of(cast<DeclContext>(declaration).decls(),
                      [&](const Decl* inner) { return introduces(*inner, words); });
}

class TreeSyntax final : public Syntax {
 public:
  TreeSyntax(Compilation& compilation, Collector& collector, const TreePlaces& places)
      : compilation_(compilation), collector_(collector), places_(places), sources_(compilation.sources()) {}

  [[nodiscard]] std::optional<Range> endOfDefinition(FunctionId id) const override {
    const FunctionDecl* function = collector_.functionOf(id);
    const FunctionDecl* definition = nullptr;
    const Stmt* body = function != nullptr ? function->getBody(definition) : nullptr;
    if (body == nullptr || !definition->getLexicalDeclContext()->isFileContext()) return std::nullopt;
    std::optional<Range> brace = places_.writtenRange(spotOf(body->getEndLoc()));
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

  [[nodiscard]] FunctionForm formOf(FunctionId id) const override {
    const FunctionDecl* function = collector_.functionOf(id);
    if (function == nullptr) return {};
    const SmallVector<const FunctionDecl*> declarations = writtenDeclarations(*function);
    const FunctionDecl* written = declarations.empty() ? function : declarations.back();
    if (written->getDefinition() != nullptr) written = written->getDefinition();
    const auto* method = dyn_cast<CXXMethodDecl>(written);
    FunctionForm form{
        .owner = method != nullptr ? method->getParent()->getNameAsString() : "",
        .isInline = written->isInlined(),
        .isExported = method == nullptr && function->isExternallyVisible(),
        .isExternC = written->isExternC(),
        .isCalledUnnamed = written->getIdentifier() == nullptr || (method != nullptr && method->isVirtual()),
        .isTemplated = written->isTemplated()};
    if (const Stmt* body = written->getBody(); body != nullptr && written->getLocation().isFileID())
      form.definition =
          places_.locate(spotOf({written->getLocation(), sources_.getExpansionRange(body->getEndLoc()).getEnd()}));
    form.needsLeniency =
        written->getBody() != nullptr && llvm::any_of(compilation_.lenientPlaces(), [&](SourceLocation place) {
          return sources_.isPointWithin(place, written->getLocation(), written->getBody()->getEndLoc());
        });
    const auto addIfScalar = [&](const VarDecl* variable) {
      const QualType type = variable->getType().getNonReferenceType();
      if (!type->isDependentType() && type->getPointeeOrArrayElementType()->isBuiltinType())
        form.scalars.push_back(variable->getNameAsString());
    };
    llvm::for_each(written->parameters(), addIfScalar);
    llvm::for_each(only<VarDecl>(written->decls()), addIfScalar);
    addNamesOfDeclarations(*written, form.namesakes);
    for (const NamedDecl* overload : written->getDeclContext()->getRedeclContext()->lookup(written->getDeclName()))
      addNamesOfDeclarations(*overload, form.namesakes);
    return form;
  }

  [[nodiscard]] std::vector<std::string> usersFiles() const override {
    std::vector<std::string> paths;
    for (const auto& [path, file] : compilation_.map().files()) {
      if (file.isUsers || &file == &compilation_.map().unit()) paths.push_back(path);
    }
    return paths;
  }

  [[nodiscard]] std::optional<std::vector<std::string>> macroAt(StringRef name, Spot place) const override {
    const MacroInfo* macro = macroInForce(name, firstOf(place));
    if (macro == nullptr) return std::nullopt;
    std::vector<std::string> tokens;
    for (const Token& token : macro->tokens()) tokens.push_back(compilation_.preprocessor().getSpelling(token));
    return tokens;
  }

  [[nodiscard]] bool isUsersGlobal(StringRef name) const override {
    const IdentifierInfo* identifier = compilation_.preprocessor().getIdentifierInfo(name);
    return identifier->hasMacroDefinition() ||
           llvm::any_of(compilation_.context().getTranslationUnitDecl()->lookup(identifier),
                        [](const NamedDecl* each) { return !each->isImplicit() && isInUserCode(*each); });
  }

  [[nodiscard]] bool hidesGlobal(StringRef name, FunctionId user) const override {
    const IdentifierInfo* identifier = compilation_.preprocessor().getIdentifierInfo(name);
    const auto offers = [&](const UsingDirectiveDecl* directive) {
      return !directive->getNominatedNamespace()->lookup(identifier).empty();
    };
    const FunctionDecl* function = collector_.functionOf(user);
    for (const DeclContext* scope = function != nullptr ? function : collector_.declarationOf(user).getDeclContext();
         scope != nullptr; scope = scope->getParent()) {
      if (scope->isFunctionOrMethod() ? llvm::any_of(only<UsingDirectiveDecl>(scope->decls()), offers)
                                      : scope->isFileContext() && llvm::any_of(scope->using_directives(), offers))
        return true;
      if ((scope->isNamespace() || scope->isRecord()) && !scope->lookup(identifier).empty()) return true;
    }
    return false;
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
      SmallVector<const Decl*> overloads;
      for (const NamedDecl* found :
           around->getLexicalDeclContext()->lookup(compilation_.preprocessor().getIdentifierInfo(name))) {
        const Decl* first = found->getCanonicalDecl();
        const FunctionDecl* function = first->getAsFunction();
        if (function != nullptr && function->getTypeSourceInfo() != nullptr &&
            sources_.isBeforeInTranslationUnit(use, first->getLocation())) {
          overloads.push_back(first);
        }
      }
      if (!overloads.empty()) return describeLater(std::move(overloads), *around);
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

 private:
  [[nodiscard]] const LangOptions& language() const { return compilation_.context().getLangOpts(); }

  /// The location is invalid if a macro writes the brackets, or they do not close.
  [[nodiscard]] SourceLocation closingBracket(SourceLocation open) const {
    SourceLocation last = open;
    for (int depth = 1; depth > 0;) {
      const std::optional<Token> next =
          last.isFileID() ? Lexer::findNextToken(last, sources_, language()) : std::nullopt;
      if (!next || next->is(tok::eof)) return {};
      depth += static_cast<int>(next->is(tok::l_square)) - static_cast<int>(next->is(tok::r_square));
      last = next->getLocation();
    }
    return last;
  }

  [[nodiscard]] std::optional<Range> afterBrackets(SourceLocation open) const {
    const SourceLocation close = closingBracket(open);
    return close.isValid() ? places_.before(close.getLocWithOffset(1)) : std::nullopt;
  }

  /// A member's declaration starts at its `[[attributes]]`, which no specifier may precede.
  [[nodiscard]] SourceLocation behindAttributes(SourceLocation start) const {
    Token first;
    if (start.isInvalid() || !start.isFileID() || Lexer::getRawToken(start, first, sources_, language()) ||
        first.isNot(tok::l_square))
      return start;
    const SourceLocation close = closingBracket(start);
    const std::optional<Token> next =
        close.isValid() ? Lexer::findNextToken(close, sources_, language()) : std::nullopt;
    return next ? behindAttributes(next->getLocation()) : start;
  }

  /// Clang starts a declaration behind the attributes that lead it.
  [[nodiscard]] std::optional<Range> startOf(const Decl& declaration) const {
    SourceLocation first = sources_.getExpansionLoc(declaration.getBeginLoc());
    for (const Attr* attribute : declaration.specific_attrs<AnnotateAttr>()) {
      const SourceLocation written = sources_.getExpansionLoc(attribute->getLocation());
      if (!attribute->isInherited() && sources_.isBeforeInTranslationUnit(written, first)) first = written;
    }
    return places_.before(first);
  }

  [[nodiscard]] const MacroInfo* macroInForce(StringRef name, SourceLocation place) const {
    Preprocessor& preprocessor = compilation_.preprocessor();
    if (place.isInvalid()) return nullptr;
    return preprocessor.getMacroDefinitionAtLoc(preprocessor.getIdentifierInfo(name), sources_.getExpansionLoc(place))
        .getMacroInfo();
  }

  [[nodiscard]] LaterFunction describeLater(SmallVector<const Decl*> overloads, const Decl& user) const {
    llvm::sort(overloads, [&](const Decl* a, const Decl* b) {
      return sources_.isBeforeInTranslationUnit(a->getLocation(), b->getLocation());
    });
    LaterFunction later{spotOf(overloads.front()->getLocation())};
    for (const Decl* overload : overloads) {
      addNamesOfDeclarations(*overload, later.namesakes);
      if (std::optional<Prototype> prototype = prototypeOf(*overload, user))
        later.prototypes.push_back(std::move(*prototype));
    }
    if (later.prototypes.size() != overloads.size()) later.prototypes.clear();
    return later;
  }

  /// Nothing where a declaration of the function could not stand before `user`.
  [[nodiscard]] std::optional<Prototype> prototypeOf(const Decl& declaration, const Decl& user) const {
    const FunctionDecl& function = *declaration.getAsFunction();
    const std::optional<Range> begin = startOf(declaration);
    const std::optional<Range> end =
        places_.writtenRange(spotOf(function.getTypeSourceInfo()->getTypeLoc().getEndLoc()));
    const std::optional<Range> place = startOf(user);
    if (!begin || !end || !place || begin->file != end->file || function.isExternC() || function.isDeleted() ||
        function.getTrailingRequiresClause() || !isInUserCode(function) ||
        !declaration.getLexicalDeclContext()->Equals(user.getLexicalDeclContext()) ||
        function.getDeclaredReturnType()->getContainedDeducedType() != nullptr) {
      return std::nullopt;
    }
    Prototype prototype{{begin->file, begin->begin, end->end}, *place};
    std::vector<StringRef> words = wordsOf(places_.textIn(prototype.head));
    llvm::erase(words, function.getName());
    for (const ParmVarDecl* parameter : function.parameters()) llvm::erase(words, parameter->getName());
    const auto isBehind = [&](const Decl& other) {
      return !other.isImplicit() && places_.isBefore(spotOf(declaration.getLocation()), spotOf(other.getBeginLoc()));
    };
    for (const Decl* between = &user; between != nullptr && between != &declaration && !isBehind(*between);
         between = nextAfter(*between)) {
      if (introduces(*between, words)) return std::nullopt;
    }
    const auto isOtherMacro = [&](StringRef word) {
      return macroInForce(word, user.getBeginLoc()) != macroInForce(word, function.getLocation());
    };
    if (llvm::any_of(words, isOtherMacro)) return std::nullopt;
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
      std::optional<Range> value = places_.writtenRange(spotOf(each));
      if (!value) return std::nullopt;
      value->begin = places_.textOf(value->file).take_front(value->begin).rtrim("= \t").size();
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
      result.specifierPlace = places_.before(behindAttributes(declaration.getInnerLocStart()));
      const SourceLocation name =
          declaration.getQualifierLoc() ? declaration.getQualifierLoc().getBeginLoc() : declaration.getLocation();
      if (!result.specifierPlace) result.specifierPlace = places_.before(name);
    }
    for (const AnnotateAttr* attribute : declaration.specific_attrs<AnnotateAttr>()) {
      if (!attribute->isInherited())
        result.specifiers.push_back(
            {("__" + attribute->getAnnotation() + "__").str(), spotOf(attribute->getLocation())});
    }
    return result;
  }

  Compilation& compilation_;
  Collector& collector_;
  const TreePlaces& places_;
  SourceManager& sources_;
};

}  // namespace

std::unique_ptr<Syntax> makeSyntax(Compilation& compilation, Collector& collector, const TreePlaces& places) {
  return std::make_unique<TreeSyntax>(compilation, collector, places);
}

}  // namespace cudals
