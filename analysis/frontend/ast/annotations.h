// CUDA's specifiers reach Clang as `annotate` attributes, so that they play no part in overload resolution.
#pragma once

#include <cstdint>
#include <optional>

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceLocation.h>

#include "analysis/facts/program.h"

namespace cudals {

inline Spot spotOf(clang::SourceRange range) {
  const clang::SourceLocation last = range.getEnd().isValid() ? range.getEnd() : range.getBegin();
  return {range.getBegin().getRawEncoding(), last.getRawEncoding()};
}
inline clang::SourceLocation firstOf(Spot spot) { return clang::SourceLocation::getFromRawEncoding(spot.firstToken); }
inline clang::SourceLocation lastOf(Spot spot) { return clang::SourceLocation::getFromRawEncoding(spot.lastToken); }

/// The annotation of that name, written on this declaration or inherited from an earlier one.
const clang::AnnotateAttr* findAnnotation(const clang::Decl& declaration, llvm::StringRef name);

Specifiers writtenSpecifiers(const clang::Decl& declaration);

/// The declarations whose specifiers count for a function, in source order: for an instantiation, its template's.
llvm::SmallVector<const clang::FunctionDecl*> writtenDeclarations(const clang::FunctionDecl& function);

struct SpaceOfFunction {
  Space space = Space::Host;
  SpaceReason reason = SpaceReason::Default;
  bool isUnchecked = false;
};

SpaceOfFunction executionSpace(const clang::FunctionDecl& function, bool devicePass);

Memory memorySpace(const clang::VarDecl& variable);

/// The function whose body holds the declaration.
const clang::FunctionDecl* enclosingFunction(const clang::Decl& declaration);

/// The function around a lambda or a local class, and around that. For other functions, the function itself.
const clang::FunctionDecl& outermostFunction(const clang::FunctionDecl& function);
/// The bodies of members are parsed when their outermost class is complete, and others at their `closingBrace`.
clang::SourceLocation whereBodyIsParsed(const clang::FunctionDecl& function, clang::SourceLocation closingBrace);
/// A lambda with `__device__` that is written in code that the host runs.
bool isExtendedLambda(const clang::CXXRecordDecl& closure);

bool isInUserCode(const clang::Decl& declaration);

bool isInitializerList(const clang::CXXRecordDecl* record);

}  // namespace cudals
