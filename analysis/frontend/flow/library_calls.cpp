#include "analysis/frontend/flow/library_calls.h"

#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

namespace {

/// Whether it is a `printf` whose pointers are all for `%s`.
bool printsOnlyStrings(const CallExpr& call) {
  const auto* format = libraryNameOf(call) == "printf" && call.getNumArgs() > 1
                           ? dyn_cast<StringLiteral>(call.getArg(0)->IgnoreImpCasts())
                           : nullptr;
  return format != nullptr && format->getBytes().contains("%s") && !format->getBytes().contains("%p");
}

}  // namespace

StringRef libraryNameOf(const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  if (callee == nullptr || callee->getIdentifier() == nullptr || (isInUserCode(*callee) && callee->getBuiltinID() == 0))
    return {};
  StringRef name = callee->getName();
  // The names under which the runtime uses a default stream for each thread.
  name.consume_back("_ptds");
  name.consume_back("_ptsz");
  return name;
}

std::optional<Origin::Kind> allocatedBy(StringRef name) {
  return llvm::StringSwitch<std::optional<Origin::Kind>>(name)
      .Cases({"cudaMalloc", "cudaMallocPitch", "cudaGetSymbolAddress"}, Origin::Kind::Device)
      .Case("cudaMallocManaged", Origin::Kind::Managed)
      .Cases({"cudaMallocHost", "cudaHostAlloc"}, Origin::Kind::Pinned)
      .Case("posix_memalign", Origin::Kind::Heap)
      .Default(std::nullopt);
}

bool accessesArgument(const CallExpr& call, const Expr& argument, bool onDevice) {
  const StringRef name = libraryNameOf(call);
  if (!argument.getType()->isPointerType())
    return argument.isGLValue() && llvm::is_contained({"max", "min", "swap", "push_back"}, name);
  if (argument.getType()->getPointeeType()->isCharType() && printsOnlyStrings(call)) return true;
  // Without a policy before them, Thrust too takes plain pointers for the host's.
  if (!onDevice &&
      llvm::is_contained({"accumulate", "copy", "copy_n", "equal", "fill", "fill_n", "find", "generate", "iota",
                          "max_element", "min_element", "reduce", "reverse", "sequence", "sort", "transform"},
                         name))
    return call.getDirectCallee()->isInStdNamespace() ||
           (call.getNumArgs() != 0 && call.getArg(0)->getType()->isPointerType());
  if (onDevice &&
      (name.contains("tomic") || name.starts_with("__ld") || name.starts_with("__st") || name.starts_with("sincos")))
    return true;
  return llvm::is_contained({"memcpy", "memmove", "memset", "memcmp", "strcpy", "strlen", "fread", "fwrite", "free"},
                            name);
}

bool hasDevicePolicy(const CallExpr& call) {
  const CXXRecordDecl* policy = call.getNumArgs() == 0 || libraryNameOf(call).empty()
                                    ? nullptr
                                    : call.getArg(0)->IgnoreImplicit()->getType()->getAsCXXRecordDecl();
  const auto* backEnd = policy != nullptr ? dyn_cast<NamespaceDecl>(policy->getDeclContext()) : nullptr;
  return backEnd != nullptr && backEnd->getName() == "cuda_cub";
}

}  // namespace cudals
