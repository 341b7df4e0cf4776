#include "analysis/frontend/dialect/nvcc_builtins.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>

#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

namespace {

constexpr llvm::StringLiteral lambdaTraits = "__cudals_lambda";

constexpr llvm::StringLiteral compilerBuiltins = R"cu(
# 1 "<nvcc>" 1 3
#define __cudals_device __attribute__((device))
template <class Closure> struct __cudals_lambda { enum : int { device, host_device, preserved_return }; };
#define __nv_is_extended_device_lambda_closure_type(...) (::__cudals_lambda<__VA_ARGS__>::device != 0)
#define __nv_is_extended_host_device_lambda_closure_type(...) (::__cudals_lambda<__VA_ARGS__>::host_device != 0)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) \
  (::__cudals_lambda<__VA_ARGS__>::preserved_return != 0)
#define __nv_register_params__

__cudals_device void __nv_tex_surf_handler(const char*, ...);
__cudals_device void __cudals_matrix_builtin(...);
__cudals_device unsigned __match32_any_sync(unsigned, unsigned);
__cudals_device unsigned __match64_any_sync(unsigned, unsigned long long);
__cudals_device unsigned __match32_all_sync(unsigned, unsigned, int*);
__cudals_device unsigned __match64_all_sync(unsigned, unsigned long long, int*);
)cu";

/// What the repairs of leniencies are written with.
constexpr llvm::StringLiteral repairHelpers = R"cu(
namespace __cudals_repair {
#define __cudals_both __attribute__((host, device))
template <class T> struct bare { using type = T; using core = T; };
template <class T> struct bare<const T> : bare<T> {};
template <class T> struct bare<volatile T> : bare<T> {};
template <class T> struct bare<const volatile T> : bare<T> {};
template <class T> struct bare<T&> : bare<T> {};
template <class T> struct bare<T&&> : bare<T> {};
template <class T> struct bare<T*> { using type = typename bare<T>::type*; using core = typename bare<T>::core; };
template <class T> using class_of = typename bare<T>::core;
template <class A, class B> struct same { static const bool value = false; };
template <class A> struct same<A, A> { static const bool value = true; };
template <bool> struct when {};
template <> struct when<true> { using type = int; };

template <class From> struct lax {
  __cudals_both operator From() const;
  template <class To, typename when<same<typename bare<From>::type, typename bare<To*>::type>::value ||
                                    same<class_of<To>, void>::value || same<class_of<From>, From>::value>::type = 0>
  __cudals_both operator To*() const;
  template <class T> __cudals_both From operator+(const T&) const;
  template <class T> __cudals_both From operator-(const T&) const;
  template <class T> __cudals_both long operator-(T*) const;
};
template <class From> __cudals_both lax<From> loosen(From);
template <class T> __cudals_both char*& asBytes(T*&);
template <class T> __cudals_both char* const& asBytes(T* const&);
template <class T> __cudals_both constexpr decltype(nullptr) asNull(T) { return nullptr; }
template <class T> __cudals_both unsigned long long asNumber(T*);
template <class To, class From> __cudals_both To force(From&&);
template <class T> __cudals_both T& assign(T&, const class_of<T>&);
template <class T> __cudals_both const T& constant(const T&);
template <class T> __cudals_both const T* constant(T*);
struct any { template <class T> __cudals_both constexpr operator T() const; };
}
)cu";

constexpr llvm::StringLiteral atomicBuiltins = R"cu(
#define __cudals_atomic(name) \
  template <class T, class U> __cudals_device T __nv_atomic_fetch_##name(volatile T*, U, int, int = 0); \
  template <class T, class U> __cudals_device void __nv_atomic_##name(volatile T*, U, int, int = 0);
__cudals_atomic(add) __cudals_atomic(sub) __cudals_atomic(and) __cudals_atomic(or) __cudals_atomic(xor)
__cudals_atomic(min) __cudals_atomic(max)
template <class T> __cudals_device T __nv_atomic_load_n(const volatile T*, int, int = 0);
template <class T, class U> __cudals_device void __nv_atomic_store_n(volatile T*, U, int, int = 0);
template <class T, class U> __cudals_device T __nv_atomic_exchange_n(volatile T*, U, int, int = 0);
template <class T, class U>
__cudals_device bool __nv_atomic_compare_exchange_n(volatile T*, T*, U, bool, int, int, int = 0);
__cudals_device void __nv_atomic_load(const volatile void*, void*, int, int = 0);
__cudals_device void __nv_atomic_store(volatile void*, const void*, int, int = 0);
__cudals_device void __nv_atomic_exchange(volatile void*, const void*, void*, int, int = 0);
__cudals_device bool __nv_atomic_compare_exchange(volatile void*, void*, const void*, bool, int, int, int = 0);
__cudals_device void __nv_atomic_thread_fence(int, int = 0);
)cu";

constexpr llvm::StringLiteral runtime = R"cu(
#include <cuda_runtime.h>
)cu";

/// Without a toolkit: enough to tell where the user's functions run, and to read most of their signatures.
constexpr llvm::StringLiteral standInRuntime = R"cu(
#include <math.h>
#include <stdlib.h>
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __align__(bytes)
#define __cudals_vectors(name, T) \
  struct name##2 { T x, y; }; struct name##3 { T x, y, z; }; struct name##4 { T x, y, z, w; };
__cudals_vectors(float, float) __cudals_vectors(double, double) __cudals_vectors(int, int)
__cudals_vectors(uint, unsigned) __cudals_vectors(uchar, unsigned char)
struct dim3 : uint3 { constexpr __host__ __device__ dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : uint3{x, y, z} {} };
typedef struct CUstream_st* cudaStream_t;
enum cudaError_t { cudaSuccess };
extern "C" const uint3 threadIdx, blockIdx;
extern "C" const dim3 blockDim, gridDim;
extern "C" const int warpSize;
__device__ void __syncthreads();
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
)cu";

/// Clang drops the attributes of a declaration that follows the definition.
void restoreSpecifiers(const FunctionDecl& written, FunctionDecl& target, ArrayRef<Token> spaceSpecifiers) {
  ASTContext& context = written.getASTContext();
  const SourceManager& sources = context.getSourceManager();
  const auto upTo = [&](SourceLocation end) {
    return llvm::partition_point(
        spaceSpecifiers, [&](const Token& each) { return sources.isBeforeInTranslationUnit(each.getLocation(), end); });
  };
  for (const Token& specifier : ArrayRef(upTo(written.getBeginLoc()), upTo(written.getLocation()))) {
    target.addAttr(AnnotateAttr::CreateImplicit(context, specifier.getIdentifierInfo()->getName(), nullptr, 0,
                                                specifier.getLocation()));
  }
}

/// In a way that the host compiler can read without the lambda's parameters.
bool statesReturnType(const CXXMethodDecl& call) {
  struct ParameterSearch : ConstDynamicRecursiveASTVisitor {
    const DeclContext* owner = nullptr;
    bool VisitDeclRefExpr(const DeclRefExpr* use) override { return use->getDecl()->getDeclContext() != owner; }
  } search;
  search.owner = &call;
  return call.getType()->castAs<FunctionProtoType>()->hasTrailingReturn() &&
         call.getDeclaredReturnType()->getContainedAutoType() == nullptr &&
         search.TraverseType(call.getDeclaredReturnType());
}

}  // namespace

std::string nvccBuiltins(const Toolkit& toolkit) {
  return (compilerBuiltins + repairHelpers + (toolkit.atLeast(12, 8) ? StringRef(atomicBuiltins) : "") +
          (toolkit.found() ? runtime : standInRuntime) + "# 1 \"<built-in>\" 2\n")
      .str();
}

void passOnSpecifiers(const FunctionDecl& refused, ArrayRef<Token> spaceSpecifiers) {
  for (NamedDecl* found : refused.getDeclContext()->getRedeclContext()->lookup(refused.getDeclName())) {
    FunctionDecl* original = found->getUnderlyingDecl()->getAsFunction();
    if (original != nullptr &&
        refused.getASTContext().hasSameFunctionTypeIgnoringExceptionSpec(original->getType(), refused.getType())) {
      restoreSpecifiers(refused, *original, spaceSpecifiers);
    }
  }
}

void adoptDeclaration(Decl& declaration, ArrayRef<Token> spaceSpecifiers) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
    for (Decl* inner : cast<DeclContext>(declaration).noload_decls()) adoptDeclaration(*inner, spaceSpecifiers);
  }
  FunctionDecl* function = declaration.getAsFunction();
  if (function == nullptr) return;
  if (function->getIdentifier() != nullptr && function->getName() == "__cudaPushCallConfiguration") {
    function->getASTContext().setcudaConfigureCallDecl(function);
  }
  if (!function->isFirstDecl() && !function->isThisDeclarationADefinition() && function->isDefined()) {
    restoreSpecifiers(*function, *function, spaceSpecifiers);
  }
}

void answerLambdaTraits(TagDecl& completed) {
  auto* traits = dyn_cast<ClassTemplateSpecializationDecl>(&completed);
  if (traits == nullptr || traits->getName() != lambdaTraits) return;
  const CXXRecordDecl* closure = traits->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
  const bool isExtended = closure != nullptr && isExtendedLambda(*closure);
  const CXXMethodDecl* call = isExtended ? closure->getLambdaCallOperator() : nullptr;
  const bool isHostDevice = isExtended && findAnnotation(*call, "host") != nullptr;
  const bool isDevice = isExtended && !isHostDevice;
  const llvm::StringMap<bool> answers = {
      {"device", isDevice}, {"host_device", isHostDevice}, {"preserved_return", isDevice && statesReturnType(*call)}};
  for (Decl* member : traits->decls()) {
    const auto* enumeration = dyn_cast<EnumDecl>(member);
    if (enumeration == nullptr) continue;
    for (EnumConstantDecl* answer : enumeration->enumerators()) {
      llvm::APSInt value = answer->getInitVal();
      value = answers.lookup(answer->getName()) ? 1 : 0;
      answer->setInitVal(completed.getASTContext(), value);
    }
  }
}

}  // namespace cudals
