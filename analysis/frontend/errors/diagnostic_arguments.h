#pragma once

#include <clang/AST/Type.h>
#include <clang/Basic/Diagnostic.h>

namespace cudals {

template <typename Pointee>
const Pointee* argumentOf(const clang::Diagnostic& diagnostic, unsigned index) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang stores the arguments as integers
  return reinterpret_cast<const Pointee*>(diagnostic.getRawArg(index));
}

inline clang::QualType typeArgumentOf(const clang::Diagnostic& diagnostic, unsigned index) {
  return clang::QualType::getFromOpaquePtr(argumentOf<void>(diagnostic, index));
}

inline llvm::SmallVector<clang::QualType, 2> typeArgumentsOf(const clang::Diagnostic& diagnostic) {
  llvm::SmallVector<clang::QualType, 2> types;
  for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i) {
    if (diagnostic.getArgKind(i) == clang::DiagnosticsEngine::ak_qualtype && argumentOf<void>(diagnostic, i) != nullptr)
      types.push_back(typeArgumentOf(diagnostic, i));
  }
  return types;
}

/// The first declaration that the diagnostic names, if any.
inline const clang::NamedDecl* subjectOf(const clang::Diagnostic& diagnostic) {
  for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i) {
    if (diagnostic.getArgKind(i) == clang::DiagnosticsEngine::ak_nameddecl)
      return argumentOf<clang::NamedDecl>(diagnostic, i);
  }
  return nullptr;
}

}  // namespace cudals
