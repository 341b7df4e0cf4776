#include "analysis/frontend/collect/collector.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>

#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

namespace {

unsigned gccVersionOf(Preprocessor& preprocessor) {
  const MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("__cudals_gcc___GNUC__"));
  unsigned version = 0;
  if (macro != nullptr) StringRef(preprocessor.getSpelling(macro->getReplacementToken(0))).getAsInteger(10, version);
  return version;
}

bool isInstantiation(const FunctionDecl& function) {
  const FunctionDecl* around = enclosingFunction(function);
  return around != nullptr ? isInstantiation(*around) : function.isTemplateInstantiation();
}

/// Whether it is a member of the cooperative group for a whole block, or takes that.
bool isOfThreadBlock(const FunctionDecl& function) {
  const auto* group = function.getNumParams() == 1
                          ? function.getParamDecl(0)->getType().getNonReferenceType()->getAsCXXRecordDecl()
                          : dyn_cast<CXXRecordDecl>(function.getParent());
  return group != nullptr && group->getName() == "thread_block";
}

bool takesExecutionPolicy(const FunctionDecl& function) {
  const CXXRecordDecl* first = function.getParamDecl(0)->getType()->getPointeeCXXRecordDecl();
  return first != nullptr && first->getName() == "execution_policy_base";
}

bool isAlwaysEmitted(const FunctionDecl& definition) {
  switch (definition.getTemplateSpecializationKind()) {
    case TSK_ExplicitInstantiationDefinition:
      return true;
    case TSK_Undeclared:
    case TSK_ExplicitSpecialization:
      return (!definition.isInlined() && definition.isExternallyVisible()) || definition.hasAttr<UsedAttr>();
    default:
      return false;
  }
}

/// `written` holds `definition`. Nothing for what other units can use only by having a copy of their own.
std::optional<Binding> bindingOf(const FunctionDecl& function, const FunctionDecl& definition,
                                 ArrayRef<const FunctionDecl*> written, Space space) {
  const SourceManager& sources = function.getASTContext().getSourceManager();
  const auto fileOf = [&](const Decl* each) { return sources.getFileID(sources.getExpansionLoc(each->getLocation())); };
  if (enclosingFunction(function) != nullptr || definition.isDeleted() || function.isMain()) return std::nullopt;
  const bool isShared =
      fileOf(&definition) != sources.getMainFileID() && fileOf(written.front()) == fileOf(&definition);
  const TemplateSpecializationKind kind = function.getTemplateSpecializationKind();
  const auto unlessShared = [&](Binding binding) { return isShared ? std::nullopt : std::optional(binding); };
  if (function.isDependentContext()) return unlessShared(Binding::Template);
  if (!function.isExternallyVisible()) return kind == TSK_Undeclared ? unlessShared(Binding::Private) : std::nullopt;
  if (kind == TSK_ExplicitInstantiationDeclaration) return std::nullopt;
  if (kind == TSK_ExplicitInstantiationDefinition || (space == Space::Kernel && kind != TSK_Undeclared) ||
      definition.isWeak())
    return Binding::Weak;
  return kind == TSK_ImplicitInstantiation || definition.isInlined() ? unlessShared(Binding::Weak) : Binding::Strong;
}

}  // namespace

Collector::Collector(Compilation& compilation)
    : compilation_(compilation),
      isDevicePass_(compilation.job().pass.isDevice()),
      gccVersion_(gccVersionOf(compilation.preprocessor())) {
  for (const DeclaratorDecl* kept : compilation.keptFromPrefix()) addDeclared(*kept);
  for (const Decl* declaration : compilation.context().getTranslationUnitDecl()->noload_decls()) {
    if (declaration->isFromASTFile() || !isInUserCode(*declaration)) continue;
    topLevel_.push_back(declaration);
    addDeclared(*declaration);
  }
  for (const FunctionDecl* function : compilation.emittedByLibraries()) declare(idOf(*function));
}

void Collector::addDeclared(const Decl& declaration) {
  if (declaration.isImplicit() || (!isInUserCode(declaration) && !declaration.isFromASTFile())) return;
  if (const auto* pattern = dyn_cast<TemplateDecl>(&declaration)) {
    if (const Decl* templated = pattern->getTemplatedDecl()) addDeclared(*templated);
    return;
  }
  collectIgnoredAnnotations(declaration, program_.constructs);
  if (const auto* befriending = dyn_cast<FriendDecl>(&declaration)) {
    if (const Decl* befriended = befriending->getFriendDecl()) addDeclared(*befriended);
  } else if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    if (!isa<CXXDeductionGuideDecl>(function)) declare(idOf(*function));
  } else if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
    addDeclaredVariable(*variable);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration)) {
    const auto* record = dyn_cast<CXXRecordDecl>(&declaration);
    if (record != nullptr && isTemplateInstantiation(record->getTemplateSpecializationKind())) return;
    for (const Decl* member : cast<DeclContext>(declaration).noload_decls()) addDeclared(*member);
  }
}

void Collector::addDeclaredVariable(const VarDecl& variable) {
  if (variable.isInvalidDecl() || isTemplateInstantiation(variable.getTemplateSpecializationKind())) return;
  const Memory memory = memorySpace(variable);
  if (memory != Memory::Host && !variableIds_.contains(variable.getCanonicalDecl())) {
    program_.globals.push_back(idOf(variable));
  }
  const Expr* initializer = variable.getInit();
  if (initializer == nullptr || isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr>(initializer->IgnoreImpCasts()))
    return;
  Function& function = program_.functions.emplace_back();
  function.spot = spotOf(variable.getLocation());
  function.space = memory == Memory::Host ? Space::Host : Space::Device;
  function.inUserCode = function.isDefined = function.isInitializer = true;
  function.isPattern = variable.isTemplated();
  function.isAlwaysEmitted = !function.isPattern;
  functionDeclarations_.push_back(&variable);
  declare(functionDeclarations_.size() - 1);
}

void Collector::declare(FunctionId id) {
  if (declared_.insert(id).second) program_.declared.push_back(id);
}

FunctionId Collector::idOf(const FunctionDecl& function) {
  const auto [known, isNew] = functionIds_.try_emplace(function.getCanonicalDecl(), functionDeclarations_.size());
  const FunctionId id = known->second;
  if (isNew) {
    functionDeclarations_.push_back(function.getCanonicalDecl());
    describe(function, program_.functions.emplace_back());
  }
  return id;
}

VariableId Collector::idOf(const VarDecl& variable) {
  // Each local `extern` declaration stands alone, since it goes with its function's body.
  const VarDecl* key = variable.isLocalExternDecl() ? &variable : variable.getCanonicalDecl();
  const auto [known, isNew] = variableIds_.try_emplace(key, variableDeclarations_.size());
  if (isNew) {
    variableDeclarations_.push_back(key);
    program_.variables.push_back(describeVariable(*key, isDevicePass_));
  }
  return known->second;
}

void Collector::describe(const FunctionDecl& declaration, Function& function) {
  const SmallVector<const FunctionDecl*> written = writtenDeclarations(declaration);
  const auto* definition =
      llvm::find_if(written, [](const FunctionDecl* each) { return each->isThisDeclarationADefinition(); });
  function.isDefined = definition != written.end();
  const FunctionDecl* shown = function.isDefined ? *definition : &declaration;
  if (!function.isDefined && !written.empty()) shown = written.front();
  function.spot = spotOf(shown->getLocation());
  function.inUserCode = isInUserCode(*shown) && (!declaration.isImplicit() || isa<CXXMethodDecl>(declaration));

  function.isExamined =
      function.inUserCode || (function.isDefined && !declaration.isImplicit() && compilation_.job().settings.isCuda &&
                              !compilation_.trusted().holds(shown->getLocation()));
  const SpaceOfFunction space = executionSpace(declaration, isDevicePass_);
  function.space = space.space;
  function.reason = space.reason;
  function.isUnchecked = space.isUnchecked;
  if (function.isDefined && function.inUserCode)
    function.binding = bindingOf(declaration, *shown, written, space.space);
  function.isConstexpr = declaration.isConstexpr();
  function.isPattern = declaration.isDependentContext();
  function.isInstantiation = isInstantiation(declaration);
  function.isLambda = isLambdaCallOperator(&declaration);
  const auto* method = dyn_cast<CXXMethodDecl>(&declaration);
  function.isVirtual = method != nullptr && method->isVirtual();
  function.isMain = declaration.isMain();
  function.lacksOwnDefinition =
      function.inUserCode && !function.isDefined && !function.isPattern && !declaration.isExternallyVisible();
  function.isDeprecated = declaration.hasAttr<DeprecatedAttr>();
  const StringRef libraryName =
      function.inUserCode || declaration.getIdentifier() == nullptr ? "" : declaration.getName();
  function.isBarrier =
      libraryName.starts_with("__syncthreads") || (libraryName == "sync" && isOfThreadBlock(declaration));
  function.managesMemory =
      llvm::any_of(std::array{"cudaMalloc", "cudaMem", "cudaGetSymbol", "raw_pointer_cast"},
                   [&](StringRef start) { return libraryName.starts_with(start); }) ||
      (!libraryName.empty() && declaration.getNumParams() > 1 && takesExecutionPolicy(declaration));
  function.setsAttributes = libraryName.contains("SetAttribute");
  function.couldBeKernel = method == nullptr && declaration.getReturnType()->isVoidType();
  if (function.inUserCode && declaration.isTemplateInstantiation() && !written.empty() &&
      written.front()->getCanonicalDecl() != declaration.getCanonicalDecl()) {
    function.pattern = idOf(*written.front());
  }
}

void Collector::collect(FunctionId id) {
  Function& function = program_.functions[id];
  function.needsCollecting = false;
  function.calls.clear();
  function.details = {};
  const FunctionDecl* declaration = functionOf(id);
  if (declaration == nullptr) {
    collectInitializer(cast<VarDecl>(declarationOf(id)), function, *this);
    return;
  }
  const FunctionDecl* definition = nullptr;
  const bool hasBody = declaration->hasBody(definition);
  function.isPutAside = !hasBody && function.isExamined && definitionPutAside(*declaration) != nullptr;
  function.isLost = !hasBody && compilation_.hasLostBody(*declaration);
  if (function.inUserCode || function.space == Space::Kernel) {
    collectSignature(hasBody ? *definition : *declaration->getMostRecentDecl(), function, *this);
  }
  function.isAlwaysEmitted =
      hasBody && !function.isPattern && (function.space == Space::Kernel || isAlwaysEmitted(*definition));
  if (hasBody) collectBody(*definition, function, *this);
}

void Collector::describeVariablesAgain() {
  for (; describedVariables_ != variableDeclarations_.size(); ++describedVariables_) {
    if (program_.variables[describedVariables_].initialization == Initialization::None)
      program_.variables[describedVariables_] =
          describeVariable(*variableDeclarations_[describedVariables_], isDevicePass_);
  }
}

void Collector::bodyChanged(const FunctionDecl& function) {
  if (bodyWatcher_) bodyWatcher_(function);
  if (function.getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition) declare(idOf(function));
  if (const auto known = functionIds_.find(function.getCanonicalDecl()); known != functionIds_.end()) {
    program_.functions[known->second].needsCollecting = true;
  }
}

}  // namespace cudals
