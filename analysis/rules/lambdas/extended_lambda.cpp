#include <array>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

using enum ConstructKind;

constexpr auto complaints = std::to_array<Complaint>({
    {LambdaInConstructor,
     "a __device__ lambda cannot be defined in a constructor or destructor; move it to a public member function"},
    {LambdaInPrivateMember,
     "a __device__ lambda cannot be defined in '{0}', which is private or protected; make that function public"},
    {LambdaInPrivateClass,
     "a __device__ lambda cannot be defined in '{0}', which is private or protected; make that class public"},
    {LambdaInLocalClass,
     "a __device__ lambda cannot be defined in a local class; define the class outside the function"},
    {LambdaInDeducedFunction,
     "a __device__ lambda cannot be defined in '{0}', which deduces its return type; write the type, or use a functor"},
    {LambdaInGenericLambda, "a __device__ lambda cannot be defined in a generic lambda; use a function template"},
    {LambdaInExtendedLambda,
     "a __device__ lambda cannot be defined in a __host__ __device__ one; drop its annotation, as it takes the outer "
     "one's"},
    {LambdaOutsideFunction, "a __device__ lambda cannot be defined in a lambda outside any function"},
    {LambdaInTemplateOfHiddenType,
     "a __device__ lambda cannot be defined in a template instantiated with {0}, which is local or private"},
    {LambdaIsGeneric,
     "a __host__ __device__ lambda cannot be generic; write its parameter types, or make it __device__ only"},
    {LambdaTakesHiddenType, "a __host__ __device__ lambda cannot take or return {0}, which is local or private"},
});

void check(const Scene& scene, Findings& findings) {
  scene.eachConstruct([&](FunctionId id, const Function& function, const Construct& construct) {
    if (!scene.settings().extendedLambda) {
      if (construct.kind == AnnotatedLambda)
        findings.error({construct.spot, id},
                       "a lambda can be __host__ or __device__ only with nvcc's flag --extended-lambda");
    } else if (const auto message = complaintAbout(construct, complaints);
               message && !scene.job.pass.isDevice() && !function.isPattern) {
      findings.error({construct.spot, id}, *message);
    }
  });
}

const RegisteredRule rule({
    .id = "extended-lambda",
    .summary = "A lambda with `__device__` stands where nvcc does not allow one.",
    .explanation = "An annotated lambda needs `--extended-lambda`. In host code, nvcc identifies it by the address of "
                   "the function around it. So that function must be public, not a constructor, not local, and must "
                   "not deduce its return type, and the lambda cannot lie in a generic lambda or another extended one.",
    .flags = "--extended-lambda",
    .wrong = R"cu(
struct Field {
  Field(float* p) { auto clear = [=] __device__(int i) { p[i] = 0; }; }
};
)cu",
    .right = R"cu(
struct Field {
  Field(float* p) { setUp(p); }
  void setUp(float* p) { auto clear = [=] __device__(int i) { p[i] = 0; }; }
};
)cu",
    .passes = Passes::Both,
    .check = check,
});

}  // namespace
}  // namespace cudals
