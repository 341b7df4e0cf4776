#include "analysis/frontend/query/tree_names.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Mangle.h>

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

namespace {

std::string mangled(const DeclaratorDecl& declaration) {
  const std::unique_ptr<MangleContext> mangler(declaration.getASTContext().createMangleContext());
  if (!mangler->shouldMangleDeclName(&declaration)) return declaration.getNameAsString();
  GlobalDecl global;
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&declaration)) {
    global = GlobalDecl(constructor, Ctor_Complete);
  } else if (const auto* destructor = dyn_cast<CXXDestructorDecl>(&declaration)) {
    global = GlobalDecl(destructor, Dtor_Complete);
  } else {
    global = GlobalDecl(&declaration);
  }
  std::string key;
  llvm::raw_string_ostream out(key);
  mangler->mangleName(global, out);
  return key;
}

std::string scopedName(const NamedDecl& declaration) {
  std::string name = declaration.getNameAsString();
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(declaration)) name = StringRef(name).split('<').first.str();
  for (const DeclContext* scope = declaration.getDeclContext(); scope != nullptr; scope = scope->getParent()) {
    const auto* named = dyn_cast<NamedDecl>(scope);
    if (named != nullptr && named->getIdentifier() != nullptr) name.insert(0, named->getNameAsString() + "::");
  }
  return name;
}

std::string wordOf(const NamedDecl& declaration) {
  if (declaration.getIdentifier() != nullptr) return declaration.getNameAsString();
  const auto* record = dyn_cast<CXXRecordDecl>(declaration.getDeclContext());
  return record != nullptr ? record->getNameAsString() : "operator";
}

std::string declarationText(const DeclaratorDecl& declaration) {
  const PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  std::string name;
  llvm::raw_string_ostream nameOut(name);
  declaration.getNameForDiagnostic(nameOut, policy, /*Qualified=*/true);
  std::string text;
  llvm::raw_string_ostream out(text);
  declaration.getType().getCanonicalType().print(out, policy, name);
  // Clang puts a function's name in parentheses.
  if (const std::size_t at = text.find("(" + name + ")"); at != std::string::npos)
    text.replace(at, name.size() + 2, name);
  StringRef rest = text;
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(declaration)) rest.consume_front("void ");
  return rest.str();
}

std::vector<TypeLayout> describeParameters(const FunctionDecl& kernel) {
  const ASTContext& context = kernel.getASTContext();
  std::vector<TypeLayout> layouts;
  for (const ParmVarDecl* parameter : kernel.parameters()) {
    const QualType target = parameter->getType()->getPointeeType();
    const QualType type = (target.isNull() ? parameter->getType() : target).getUnqualifiedType();
    TypeLayout& layout = layouts.emplace_back(type.getAsString(context.getPrintingPolicy()));
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    // nvcc wraps a lambda in a type of its own.
    if (!type->isObjectType() || type->isIncompleteType() || !type->isConstantSizeType() ||
        (record != nullptr && (record->isInvalidDecl() || record->isLambda())))
      continue;
    layout.bytes = context.getTypeSizeInChars(type).getQuantity();
    if (record == nullptr) continue;
    for (const FieldDecl* field : record->fields()) {
      if (field->getIdentifier() != nullptr)
        layout.offsets[field->getNameAsString()] = context.getFieldOffset(field) / context.getCharWidth();
    }
  }
  return layouts;
}

std::optional<Symbol> describeSymbol(const DeclaratorDecl& declaration, const BuildSettings& settings) {
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  const bool isDefined = function != nullptr ? function->isDefined() : variable->getDefinition() != nullptr;
  if (declaration.isInvalidDecl() || declaration.getType()->containsErrors() ||
      declaration.getType()->isUndeducedType() || (declaration.isWeak() && !isDefined))
    return std::nullopt;
  Symbol symbol{
      .name = scopedName(declaration), .word = wordOf(declaration), .declaration = declarationText(declaration)};
  const bool isC = !settings.isCuda && settings.unit.ends_with(".c");
  symbol.isExternC = isC || (function != nullptr && function->isExternC());
  if (!declaration.isTemplated() && declaration.isExternallyVisible())
    symbol.key = isC ? symbol.name : mangled(declaration);
  if (function == nullptr) {
    symbol.kind = SymbolKind::Variable;
    return symbol;
  }
  symbol.isInstantiation = function->getTemplateSpecializationKind() != TSK_Undeclared;
  if (isa<CXXMethodDecl>(function)) symbol.kind = SymbolKind::Member;
  if (executionSpace(*function, /*devicePass=*/false).space == Space::Kernel) symbol.kind = SymbolKind::Kernel;
  return symbol;
}

std::string nameOf(const NamedDecl& declaration) {
  const PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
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

class TreeNames final : public Names {
 public:
  TreeNames(const Collector& collector, const BuildSettings& settings) : collector_(collector), settings_(settings) {}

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

 private:
  const Symbol* symbolOf(const DeclaratorDecl& declaration) {
    const auto [known, isNew] = symbols_.try_emplace(&declaration);
    std::optional<Symbol>& symbol = known->second;
    if (isNew) symbol = describeSymbol(declaration, settings_);
    return symbol ? &*symbol : nullptr;
  }

  const Collector& collector_;
  const BuildSettings& settings_;
  std::map<const Decl*, std::optional<Symbol>> symbols_;
};

}  // namespace

std::unique_ptr<Names> makeNames(const Collector& collector, const BuildSettings& settings) {
  return std::make_unique<TreeNames>(collector, settings);
}

}  // namespace cudals
