// nvcc writes the types of kernels and extended lambdas out again at namespace scope, where not every type has a name.
#pragma once

#include <cstdint>
#include <optional>

#include <clang/AST/DeclCXX.h>

namespace cudals {

struct HiddenType {
  enum class Why : std::uint8_t { HostLambda, Local, Private, Unnamed };

  Why why = Why::Local;
  const clang::TagDecl* type = nullptr;
};

std::optional<HiddenType> findHiddenType(clang::QualType type);
std::optional<HiddenType> findHiddenType(llvm::ArrayRef<clang::TemplateArgument> arguments);

inline bool isRestricted(clang::AccessSpecifier access) {
  return access == clang::AS_private || access == clang::AS_protected;
}

}  // namespace cudals
