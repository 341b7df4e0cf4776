#include "analysis/frontend/parse/library_bodies.h"

#include <clang/AST/Attr.h>

#include "analysis/base/text.h"
#include "analysis/frontend/parse/hidden_macros.h"

namespace cudals {

using namespace clang;

namespace {

constexpr llvm::StringLiteral nameStart = "__cudals_body_";

/// The name under which the tokens are stored is an annotation of the definition.
StringRef storedNameOf(const FunctionDecl& definition) {
  for (const AnnotateAttr* each : definition.specific_attrs<AnnotateAttr>()) {
    if (each->getAnnotation().starts_with(nameStart)) return each->getAnnotation();
  }
  return {};
}

}  // namespace

bool LibraryBodies::putAside(FunctionDecl& function, const Token& first) {
  const ArrayRef<Token> from =
      rest_.drop_until([&](const Token& each) { return each.getLocation() == first.getLocation(); });
  if (from.size() < 2 || from[0].isNot(tok::l_brace) ||
      (from[1].is(tok::semi) && repairThatInserted(from[1].getLocation(), preprocessor_.getSourceManager())))
    return false;
  rest_ = from;
  SmallVector<Token, 128> body;
  int depth = 0;
  for (const Token& token : from) {
    if (token.is(tok::annot_pragma_loop_hint)) continue;
    // A precompiled header cannot hold the tokens of other pragmas.
    if (token.isAnnotation()) return false;
    body.push_back(token);
    depth += static_cast<int>(token.is(tok::l_brace)) - static_cast<int>(token.is(tok::r_brace));
    if (depth == 0) break;
  }
  if (depth != 0) return false;
  // A prefix and its unit number their places alike, so the names say which of them they are from.
  const std::string name = compose("{0}{1}_{2}", nameStart, preprocessor_.getExternalSource() != nullptr,
                                   first.getLocation().getRawEncoding());
  storeTokens(preprocessor_, name, body);
  function.addAttr(AnnotateAttr::CreateImplicit(function.getASTContext(), name, nullptr, 0));
  return true;
}

const FunctionDecl* definitionPutAside(const FunctionDecl& function) {
  const FunctionDecl* definition = function.getDefinition();
  return definition != nullptr && definition->hasSkippedBody() && !storedNameOf(*definition).empty() ? definition
                                                                                                     : nullptr;
}

ArrayRef<Token> bodyPutAside(const FunctionDecl& definition, Preprocessor& preprocessor) {
  return storedTokens(preprocessor, storedNameOf(definition));
}

Repair keptInPlace(SourceLocation brace) { return {{brace, "", ";"}}; }

}  // namespace cudals
