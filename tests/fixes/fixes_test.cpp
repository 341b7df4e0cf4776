#include <gmock/gmock.h>

#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::IsEmpty;

/// The preferred fix has to give `after`, which both cudals and nvcc have to accept.
void expectFix(const std::string& before, const std::string& after, const char* flags = "") {
  EXPECT_EQ(Checked(before, flags).fixed(), after);
  EXPECT_THAT(Checked(after, flags).findings(), IsEmpty());
  const NvccVerdict verdict = askNvcc(after, flags);
  EXPECT_TRUE(verdict.accepts) << verdict.output;
}

void expectInKernel(const std::string& before, const std::string& after) {
  const std::string head =
      "#include <algorithm>\n#include <cmath>\n__global__ void k(float* f, double* d, int i, size_t* n) { ";
  expectFix(head + before + " }", head + after + " }");
}

TEST(ChangeSpace, AnnotatesEveryDeclarationAndKeepsTheHostSideThatIsUsed) {
  expectFix(R"cu(
    float square(float x) { return x * x; }
    struct Disc { float r; float area() const; };
    float Disc::area() const { return 3 * square(r); }
    __global__ void k(Disc* d) { d->r = d->area(); }
    float onHost() { return square(2); })cu",
            R"cu(
    __host__ __device__ float square(float x) { return x * x; }
    struct Disc { float r; __device__ float area() const; };
    __device__ float Disc::area() const { return 3 * square(r); }
    __global__ void k(Disc* d) { d->r = d->area(); }
    float onHost() { return square(2); })cu");
}

TEST(ChangeSpace, KeepsTheHostSideForCodeThatOnlyTheHostPassSees) {
  const std::string rest =
      "int one() { return 1; }\n__global__ void k(int* p) { *p = one(); }\n#ifndef __CUDA_ARCH__\nint x = "
      "one();\n#endif\n";
  expectFix(rest, "__host__ __device__ " + rest);
}

TEST(ChangeSpace, AnnotatesATemplateBehindItsParameters) {
  expectFix(
      "template <class T> [[nodiscard]] T id(T x) { return x; }\n__global__ void k(int* p) { *p = id(1); }",
      "template <class T> [[nodiscard]] __device__ T id(T x) { return x; }\n__global__ void k(int* p) { *p = id(1); }");
}

TEST(ChangeSpace, AnnotatesAWholeVirtualFamily) {
  expectFix(R"cu(
    struct A { virtual int f() { return 0; } };
    struct B : A { int f() override { return 1; } };
    __global__ void k(A* a, int* p) { *p = a->f(); })cu",
            R"cu(
    struct A { __device__ virtual int f() { return 0; } };
    struct B : A { __device__ int f() override { return 1; } };
    __global__ void k(A* a, int* p) { *p = a->f(); })cu");
}

TEST(ChangeSpace, MovesAFunctionThatForgotItsAnnotation) {
  expectFix("int bits(unsigned x) { return __popc(x); }", "__device__ int bits(unsigned x) { return __popc(x); }");
}

TEST(ChangeSpace, OffersNothingThatCannotCompile) {
  for (const char* body :
       {"{ return rand(); }", "{ throw 1; }", "{ return global; }", ";", "{ return table[global2]; }"}) {
    Checked checked(
        std::string("#include <cstdlib>\nint global; __managed__ int global2; const int table[2] = {1, 2};\nint f() ") +
        body + "\n__global__ void k(int* p) { *p = f(); }");
    EXPECT_EQ(checked.fixed(), "no fix") << body;
  }
}

TEST(ChangeSpace, KeepsTheHostSideOfAGlobalsDestructor) {
  const std::string rest = "~S() {} };\nS global;\n__global__ void k() { S s; }";
  expectFix("struct S { " + rest, "struct S { __host__ __device__ " + rest);
}

TEST(ChangeSpace, LeavesADeclarationOfSeveralFunctionsAlone) {
  EXPECT_EQ(Checked("int f(), g();\nint f() { return 1; }\n__global__ void k(int* p) { *p = f(); }").fixed(), "no fix");
}

TEST(ChangeSpace, NeverEditsOutsideTheWorkspace) {
  const Scratch elsewhere;
  elsewhere.write("other.h", "inline int f() { return 1; }");
  EXPECT_EQ(
      Checked("#include <other.h>\n__global__ void k(int* p) { *p = f(); }", "-I'" + elsewhere.root() + "'").fixed(),
      "no fix");
}

TEST(Casts, KeepThePrecisionOfTheHostOverload) {
  expectInKernel("*d = atan2(i, i + 1);", "*d = atan2(static_cast<double>(i), static_cast<double>(i + 1));");
  expectInKernel("*f = fmod(*f, 360);", "*f = fmod(static_cast<double>(*f), 360.0);");
}

TEST(Casts, ResolveAnAmbiguityWithoutLoss) {
  expectInKernel("*f = max(0, *f);", "*f = max(0.0f, *f);");
  expectInKernel("*n = min(*n, i);", "*n = min(*n, static_cast<size_t>(i));");
  expectInKernel("*f = abs(threadIdx.x - i);", "*f = abs(static_cast<int>(threadIdx.x - i));");
  expectInKernel("atomicAdd(n, 1);", "atomicAdd(reinterpret_cast<unsigned long long*>(n), 1);");
}

TEST(Equivalents, ReplaceTheStandardLibrary) {
  expectInKernel("*f = std::max(*f, 1.f);", "*f = ::max(*f, 1.f);");
  expectInKernel("*f = std::min<float>(*f, i);", "*f = ::min(*f, static_cast<float>(i));");
  expectInKernel("*f = std::clamp(i, 0, 9);", "*f = ::min(::max(i, 0), 9);");
  for (const char* use : {"constexpr int n = std::max(1, 2);", "const int* q = &std::max(p[0], p[1]);"}) {
    EXPECT_EQ(Checked(std::string("#include <algorithm>\n__global__ void k(int* p) { ") + use + " }").fixed(),
              "no fix");
  }
  expectFix("#include <limits>\r\n__global__ void k(int* p) { *p = std::numeric_limits<int>::max(); }\r\n",
            "#include <limits>\r\n#include <cuda/std/limits>\r\n__global__ void k(int* p) { *p = "
            "cuda::std::numeric_limits<int>::max(); }\r\n");
}

TEST(Declarations, GoAboveTheCallerAndItsComment) {
  expectFix(
      "int x;\n// Applies it.\n__global__ void k(float* p) { *p = half(*p); }\ntemplate <class T>\n__device__ T half(T "
      "x) { return x / 2; }\n",
      "int x;\ntemplate <class T>\n__device__ T half(T x);\n\n// Applies it.\n__global__ void k(float* p) { *p = "
      "half(*p); }\ntemplate <class T>\n__device__ T half(T x) { return x / 2; }\n");
}

TEST(Declarations, TakeOverTheDefaultArguments) {
  expectFix(
      "namespace n { __device__ float a() { return b(1); } }\ntemplate <class T = float> __device__ T b(int x, int y = "
      "2) { return x; }",
      "template <class T = float> __device__ T b(int x, int y = 2);\n\nnamespace n { __device__ float a() { return "
      "b(1); } }\n"
      "template <class T> __device__ T b(int x, int y) { return x; }");
}

TEST(Declarations, NeverGoAboveATypeThatTheyNeed) {
  EXPECT_EQ(
      Checked(
          "__device__ float a() { return b({1}); }\nstruct P { float x; };\n__device__ float b(P p) { return p.x; }")
          .fixed(),
      "no fix");
}

TEST(Declarations, CorrectATypo) {
  expectFix("__global__ void k(int* p) { *p = threadIdX.x; }", "__global__ void k(int* p) { *p = threadIdx.x; }");
}

TEST(Variables, AreCopiedOrMoved) {
  const std::string use = "__device__ int id(const int& x) { return x; }\n__global__ void k(int* p) { *p = id(";
  expectFix("constexpr int n = 3;\n" + use + "n); }", "constexpr int n = 3;\n" + use + "decltype(n){n}); }");
  expectFix("int n;\nvoid set() { n = 1; }\n" + use + "n); }",
            "__managed__ int n;\nvoid set() { n = 1; }\n" + use + "n); }");
}

TEST(Lambdas, CaptureBeforeIfConstexpr) {
  expectFix("void f(int x) { auto g = [=] __device__() { if constexpr (true) return x; }; g; }",
            "void f(int x) { auto g = [=] __device__() { (void)x; if constexpr (true) return x; }; g; }",
            "--extended-lambda");
}

}  // namespace
}  // namespace cudals
