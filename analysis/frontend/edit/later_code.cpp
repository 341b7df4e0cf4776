#include "analysis/frontend/edit/later_code.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclContextInternals.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>

#include "analysis/frontend/dialect/pragmas.h"
#include "analysis/frontend/errors/error_log.h"
#include "analysis/frontend/internals/lookup_namespaces.h"

namespace cudals {

using namespace clang;

namespace {

StoredDeclsList& directivesBeside(const UsingDirectiveDecl& directive) {
  auto* scope = const_cast<DeclContext*>(directive.getDeclContext()->getRedeclContext()->getPrimaryContext());
  return (*scope->buildLookup())[directive.getDeclName()];
}

void addFrom(const DeclContext& scope, SourceLocation first, const SourceManager& sources,
             std::vector<NamedDecl*>& found) {
  const auto precedes = [&](SourceLocation location) {
    return location.isInvalid() || sources.isBeforeInTranslationUnit(location, first);
  };
  SmallVector<Decl*> members;
  for (Decl* member : scope.noload_decls()) {
    // Instantiated variables are listed too, at the place of their template.
    const auto* variable = dyn_cast<VarDecl>(member);
    if (variable != nullptr && isTemplateInstantiation(variable->getTemplateSpecializationKind())) continue;
    if (!member->isFromASTFile() && (!member->isImplicit() || isa<UsingShadowDecl, IndirectFieldDecl>(member))) {
      members.push_back(member);
    }
  }
  const auto* start =
      llvm::partition_point(members, [&](const Decl* member) { return precedes(member->getLocation()); });
  // The namespace that holds the place starts before it.
  if (start != members.begin()) --start;
  for (Decl* member : ArrayRef<Decl*>(start, members.end())) {
    if (auto* named = dyn_cast<NamedDecl>(member)) found.push_back(named);
    if (isa<NamespaceDecl, LinkageSpecDecl, EnumDecl>(member))
      addFrom(*cast<DeclContext>(member), first, sources, found);
  }
}

bool isSpecialization(const NamedDecl& declaration) {
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  return isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(declaration) ||
         (function != nullptr && function->getTemplateSpecializationKind() == TSK_ExplicitSpecialization);
}

/// Each parse of a body makes its lambdas and local classes anew, and so the instantiations that take them.
bool involvesLocalType(ArrayRef<TemplateArgument> arguments) {
  return llvm::any_of(arguments, [](const TemplateArgument& argument) {
    if (argument.getKind() == TemplateArgument::Pack) return involvesLocalType(argument.pack_elements());
    QualType type = argument.getKind() == TemplateArgument::Type ? argument.getAsType() : QualType();
    while (!type.isNull() && !type->getPointeeType().isNull()) type = type->getPointeeType();
    const TagDecl* tag = type.isNull() ? nullptr : type->getAsTagDecl();
    const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(tag);
    return instance != nullptr ? involvesLocalType(instance->getTemplateArgs().asArray())
                               : tag != nullptr && tag->getParentFunctionOrMethod() != nullptr;
  });
}

bool isLastingInstantiation(const Decl* declaration) {
  bool isInstantiation = false;
  for (; !isa<TranslationUnitDecl>(declaration); declaration = cast<Decl>(declaration->getDeclContext())) {
    const TemplateArgumentList* arguments = nullptr;
    if (const auto* function = dyn_cast<FunctionDecl>(declaration))
      arguments = function->getTemplateSpecializationArgs();
    if (const auto* record = dyn_cast<ClassTemplateSpecializationDecl>(declaration))
      arguments = &record->getTemplateArgs();
    if (const auto* variable = dyn_cast<VarTemplateSpecializationDecl>(declaration))
      arguments = &variable->getTemplateArgs();
    if (declaration->getDeclContext()->isFunctionOrMethod() ||
        (arguments != nullptr && involvesLocalType(arguments->asArray())))
      return false;
    isInstantiation |= arguments != nullptr;
  }
  return isInstantiation;
}

}  // namespace

MacroHistory::MacroHistory(Preprocessor& preprocessor, SourceLocation first) : preprocessor_(preprocessor) {
  const SourceManager& sources = preprocessor.getSourceManager();
  const IdentifierInfo* pragmaLog = &diagnosticPragmaLog(preprocessor);
  // A copy, since anything that is loaded from the precompiled prefix adds to the table.
  for (const IdentifierInfo* name :
       llvm::to_vector(llvm::make_first_range(preprocessor.macros(/*IncludeExternalMacros=*/false)))) {
    if (name == pragmaLog) continue;
    Macro macro{const_cast<IdentifierInfo*>(name)};
    bool changesLater = false;
    for (MacroDirective* change = preprocessor.getLocalMacroDirectiveHistory(name); change != nullptr;
         change = change->getPrevious()) {
      const SourceLocation location = change->getLocation();
      const bool isEarlier = location.isInvalid() || sources.isLoadedSourceLocation(location) ||
                             sources.isBeforeInTranslationUnit(location, first);
      auto* definition = dyn_cast<DefMacroDirective>(change);
      macro.changes.push_back(
          {isEarlier ? SourceLocation() : location, definition != nullptr ? definition->getInfo() : nullptr});
      if (isEarlier) break;
      changesLater = true;
    }
    if (changesLater) macros_.push_back(std::move(macro));
  }
}

void MacroHistory::rewindTo(SourceLocation location) {
  const SourceManager& sources = preprocessor_.getSourceManager();
  // Dated after all code, these do not count when the macro at some place is asked for.
  const SourceLocation end = sources.getLocForEndOfFile(sources.getMainFileID());
  for (const Macro& macro : macros_) {
    const auto* change = llvm::find_if(macro.changes, [&](const Change& each) {
      return each.location.isInvalid() || sources.isBeforeInTranslationUnit(each.location, location);
    });
    MacroInfo* wanted = change != macro.changes.end() ? change->value : nullptr;
    if (preprocessor_.getMacroInfo(macro.name) == wanted) continue;
    if (wanted != nullptr) {
      preprocessor_.appendDefMacroDirective(macro.name, wanted, end);
    } else {
      preprocessor_.appendMacroDirective(macro.name,
                                         new (preprocessor_.getPreprocessorAllocator()) UndefMacroDirective(end));
    }
  }
}

std::vector<NamedDecl*> declarationsFrom(ASTContext& context, SourceLocation first) {
  std::vector<NamedDecl*> found;
  addFrom(*context.getTranslationUnitDecl(), first, context.getSourceManager(), found);
  return found;
}

HiddenDeclarations::HiddenDeclarations(ArrayRef<NamedDecl*> declarations, SourceLocation place,
                                       const SourceManager& sources) {
  const auto isLater = [&](const Decl* declaration) {
    return declaration->getLocation().isValid() && sources.isBeforeInTranslationUnit(place, declaration->getLocation());
  };
  for (NamedDecl* declaration :
       ArrayRef(llvm::partition_point(declarations, std::not_fn(isLater)), declarations.end())) {
    const Decl* first = declaration->getCanonicalDecl();
    if (auto* directive = dyn_cast<UsingDirectiveDecl>(declaration)) {
      directivesBeside(*directive).remove(directive);
      directives_.push_back(directive);
    } else if (isSpecialization(*declaration)) {
      altered_.insert(declaration->getIdentifier());
    } else if (const auto* guide = dyn_cast<CXXDeductionGuideDecl>(
                   declaration->getAsFunction() != nullptr ? declaration->getAsFunction() : declaration)) {
      altered_.insert(guide->getDeducedTemplate()->getIdentifier());
    } else if (first == declaration || isLater(first)) {
      hide(*declaration);
    } else {
      hideRedeclaration(*declaration);
    }
  }
}

void HiddenDeclarations::hide(NamedDecl& declaration) {
  names_.emplace_back(&declaration, declaration.getIdentifierNamespace());
  setLookupNamespaces(declaration, 0);
}

void HiddenDeclarations::hideRedeclaration(NamedDecl& declaration) {
  bool alters = isa<ClassTemplateDecl, VarTemplateDecl>(declaration);
  if (auto* tag = dyn_cast<TagDecl>(&declaration); tag != nullptr && tag->isCompleteDefinition()) {
    tag->setCompleteDefinition(false);
    classes_.push_back(tag);
    alters = isa<EnumDecl>(tag);
  } else if (const FunctionDecl* function = declaration.getAsFunction()) {
    // The earlier declaration may have been one that lookup does not find: a friend's, a local one or a built-in.
    const FunctionDecl* first = function->getFirstDecl();
    alters = !hasDeferredBody(*function) || first->getFriendObjectKind() != Decl::FOK_None ||
             first->isLocalExternDecl() || first->isImplicit() ||
             llvm::any_of(function->parameters(), [](const ParmVarDecl* parameter) {
               return parameter->hasDefaultArg() && !parameter->hasInheritedDefaultArg();
             });
  } else if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
    alters = variable->getType().isConstQualified() || variable->getType()->isArrayType() ||
             variable->getFirstDecl()->isLocalExternDecl();
  }
  if (alters) altered_.insert(declaration.getIdentifier());
}

HiddenDeclarations::~HiddenDeclarations() {
  for (const auto& [declaration, namespaces] : names_) setLookupNamespaces(*declaration, namespaces);
  for (TagDecl* tag : classes_) tag->setCompleteDefinition(true);
  for (UsingDirectiveDecl* directive : directives_) directivesBeside(*directive).prependDeclNoReplace(directive);
}

llvm::DenseSet<const Decl*> instantiationsUsedBy(const FunctionDecl& function) {
  struct Search : ConstDynamicRecursiveASTVisitor {
    llvm::DenseSet<const Decl*> found;

    void add(const Decl* declaration) {
      if (declaration != nullptr && isLastingInstantiation(declaration)) found.insert(declaration->getCanonicalDecl());
    }
    void add(QualType type) { add(type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl()); }
    bool VisitExpr(const Expr* expression) override {
      add(expression->getType());
      if (const auto* name = dyn_cast<DeclRefExpr>(expression)) add(name->getDecl());
      if (const auto* member = dyn_cast<MemberExpr>(expression)) add(member->getMemberDecl());
      if (const auto* construction = dyn_cast<CXXConstructExpr>(expression)) add(construction->getConstructor());
      return true;
    }
    bool VisitTypeLoc(TypeLoc type) override {
      add(type.getType());
      return true;
    }
  } search;
  search.TraverseDecl(&function);
  return search.found;
}

}  // namespace cudals
