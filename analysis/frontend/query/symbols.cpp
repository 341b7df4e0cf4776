// The names under which the linker knows functions and variables, and the layouts that launches rely on.
#include <clang/AST/Mangle.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/query/tree_inspector.h"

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

}  // namespace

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

}  // namespace cudals
