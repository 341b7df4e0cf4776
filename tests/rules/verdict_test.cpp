#include <gmock/gmock.h>

#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Verdict, NamesTheOverloadsThatTheDeviceHas) {
  const Checked checked(
      "#include <cmath>\n__global__ void k(double* p, int row, int column) { *p = atan2(row, column); }");
  EXPECT_THAT(checked.findings(),
              ElementsAre(Field(&Finding::message,
                                "the argument types (int, int) select the host-only 'std::atan2<int, int>'; the device "
                                "has 'atan2(float, float)' and 'atan2(double, double)'")));
}

TEST(Verdict, AgreesWithNvccOnWhatFlagsAloneDecide) {
  for (const auto& [source, flags] : std::to_array<std::pair<const char*, const char*>>({
           {"", "-arch=sm_101"},
           {"void f() { int x; }", "-Werror all-warnings -diag-warn 177"},
           {"__global__ void __launch_bounds__(32, 25) k() {}", "-arch=sm_120 -Werror all-warnings"},
           {"__global__ void __launch_bounds__(1024, 2) k() {}", "-arch=compute_80 -code=sm_86 -Werror all-warnings"},
       })) {
    EXPECT_FALSE(askNvcc(source, flags).accepts) << flags;
    EXPECT_THAT(Checked(source, flags).summary(), ElementsAre(HasSubstr("error"))) << flags;
  }
}

TEST(Verdict, KeepsItsOwnNamesOutOfAnAssertion) {
  EXPECT_THAT(Checked("template <class T> void f() { static_assert(__nv_is_extended_device_lambda_closure_type(T), "
                      "\"no\"); }\nvoid g() { f<int>(); }")
                  .findings(),
              ElementsAre(Field(&Finding::message, "static assertion failed: no")));
}

TEST(Verdict, GivesTheChainFromTheKernel) {
  const Checked checked(R"cu(int host();
    __device__ int inner() { return host(); }
    template <class T> __device__ T outer() { return inner(); }
    template <class T> __global__ void k(T* p) { *p = outer<T>(); }
    void run(int* p) { k<<<1, 1>>>(p); })cu");
  ASSERT_THAT(checked.summary(), ElementsAre("2: error [host-call-in-device-code]"));
  EXPECT_THAT(checked.findings().front().notes,
              ElementsAre(Field(&Note::message, "'host' is declared here without __device__"),
                          Field(&Note::message, "'outer<int>' calls 'inner' here"),
                          Field(&Note::message, "kernel 'k<int>' calls 'outer<int>' here"),
                          Field(&Note::message, "'run' launches kernel 'k<int>' here")));
}

TEST(Verdict, ReportsAUseOnceForAllInstantiations) {
  EXPECT_THAT(Checked(R"cu(int host();
    template <class T> __global__ void k(T* p) { *p = host(); }
    void run(int* a, float* b) { k<<<1, 1>>>(a); k<<<1, 1>>>(b); })cu")
                  .summary(),
              ElementsAre("2: error [host-call-in-device-code]"));
}

TEST(Verdict, InformsOfFaultsInFunctionsThatNothingUsesYet) {
  EXPECT_THAT(Checked(R"cu(int host();
    inline __device__ int a() { return host(); }
    template <class T> __global__ void b(T* p) { *p = host(); })cu")
                  .summary(),
              ElementsAre("2: information [host-call-in-device-code]", "3: information [host-call-in-device-code]"));
}

TEST(Verdict, PutsAFaultInsideALibraryOnTheUsersLine) {
  const Scratch folder;
  folder.write("library/apply.h", R"cu(
    template <class F> __global__ void kernel(F f) { f(); }
    template <class F> void apply(F f) { kernel<<<1, 1>>>(f); }
    template <class T> int sizeOf(T t) { return t.size(); })cu");
  const Checked checked(R"cu(#include <apply.h>
    struct Work { void operator()() const {} };
    void a() { apply(Work()); }
    int b() { return sizeOf(1); })cu",
                        "-isystem '" + folder.path("library") + "'", &folder);
  EXPECT_THAT(checked.summary(), ElementsAre("3: error [host-call-in-device-code]", "4: error [cpp-error]"));
}

TEST(Verdict, PointsAtAMacroThatStartsOnAnEarlierLine) {
  const Checked checked("#define CHECK(call) call\n__global__ void k() {}\nvoid f() { CHECK(\n  k()); }");
  ASSERT_THAT(checked.summary(), ElementsAre("4: error [kernel-launch]"));
  EXPECT_THAT(checked.findings().front().notes,
              testing::Contains(Field(&Note::message, "in an argument of this macro")));
}

TEST(Verdict, ChecksOnlyTheUsersOwnCallsWithoutAToolkit) {
  const Scratch folder;
  Job job = jobIn(folder);
  job.settings.toolkit = {};
  Analyzer analyzer(job);
  const std::vector<Finding> findings = findingsAfter(analyzer, textsOf(job, R"cu(
    #include <cuda_fp16.h>
    #include <cstdio>
    float host(float x) { return x; }
    __global__ void k(float4* p) { __half h; printf("a"); p[threadIdx.x].x = sqrtf(2) + __expf(1); p->y = host(1); }
    void run(float4* p, cudaStream_t s) { cudaMalloc(&p, 4); k<<<dim3(1, 2), 1, 0, s>>>(p); })cu"));
  EXPECT_THAT(findings, ElementsAre(Field(&Finding::message, HasSubstr("'host' runs only on the host"))));
}

TEST(Verdict, HonoursIgnoreComments) {
  EXPECT_THAT(Checked(R"cu(int host();
    __global__ void k(int* p) {
      p[0] = host();  // cudals: ignore[overload, host-call-in-device-code]
      p[1] = host();
      // cudals: ignore[host-call-in-device-code]
      p[2] = host();
      p[3] = host();  // cudals: ignore[overload]
    })cu")
                  .summary(),
              ElementsAre("4: error [host-call-in-device-code]", "7: error [host-call-in-device-code]"));
}

TEST(Verdict, ScopesDiagnosticPragmas) {
  EXPECT_THAT(Checked(R"cu(int host();
    #pragma nv_diag_error 20011
    #pragma nv_diagnostic push
    #pragma nv_diag_suppress = 20011
    __host__ __device__ int a() { return host(); }
    #pragma nv_diagnostic pop
    __host__ __device__ int b() { return host(); })cu")
                  .summary(),
              ElementsAre("7: error [host-call-in-host-device-code]"));
}

TEST(Verdict, ReportsAMissingIncludeAndNothingElse) {
  EXPECT_THAT(Checked("#include \"gone.h\"\nGone a;\nGone b;").summary(), ElementsAre("1: error [missing-include]"));
}

TEST(Verdict, KeepsClangsOwnWarningsOff) {
  EXPECT_THAT(
      Checked("#pragma GCC diagnostic error \"-Wall\"\nint f(int x) { int unused; if (x = 1) return x; }").findings(),
      IsEmpty());
}

TEST(Verdict, KnowsTheHostCompilerWithAPrecompiledToolkit) {
  EXPECT_THAT(Checked(R"cu(#include <vector>
    #if defined(__clang__) || __GNUC__ < 5
    #error not GCC
    #endif
    struct S { template <class T> void f() {} template <> void f<int>() {} };)cu")
                  .summary(),
              ElementsAre("5: error [cpp-error]"));
}

TEST(Verdict, AcceptsNoinlineAsAMacroInsideAttributes) {
  EXPECT_THAT(Checked(R"cu([[gnu::__noinline__]] __noinline__ __device__ void a() {}
    #define __noinline__ __attribute__((noinline))
    __attribute__((__noinline__, cold)) void b() {}
    [[gnu::__noinline__]] void c() {})cu")
                  .findings(),
              IsEmpty());
}

TEST(Verdict, NamesTheReplacementOfWhatIsRemoved) {
  EXPECT_THAT(Checked("int f(cudaDeviceProp p) { return p.memoryClockRate; }").findings(),
              ElementsAre(Field(&Finding::message, HasSubstr("cudaDevAttrMemoryClockRate"))));
}

TEST(Verdict, NamesBothTheTargetAndTheOneThatIsNeeded) {
  EXPECT_THAT(
      Checked("__global__ void k() { asm(\"{ .reg .pred p; @p cp.async.wait_all; }\"); }").findings(),
      ElementsAre(Field(&Finding::message,
                        HasSubstr("'cp.async.wait_all' needs sm_80 or newer, but the build compiles for sm_75"))));
}

TEST(HalfTypedCode, AnUnpairedBraceIsOneErrorAndHidesNoOther) {
  for (const std::string line : {"if (*p) {", "for (int i = 0;\t i < 2; ++i) { ++*p;", "}"}) {
    const Checked checked("int host();\nnamespace n {\n__global__ void a(int* p) {\n  " + line +
                          "\n  *p = 1;\n}\n}\n__global__ void b(int* p) {\n  *p = host();\n}\n");
    EXPECT_THAT(checked.summary(), testing::ElementsAre("4: error [cpp-error]", "9: error [host-call-in-device-code]"))
        << line;
  }
}

TEST(DelayedTemplates, DoNotSeeTheUsersLaterNames) {
  const Scratch folder;
  folder.write("lib/lib.h",
               "template <class T> int twice(T x) { return size + x; }\ntemplate <class T> struct Cell { __device__ "
               "Cell() { v = 1; } T v; };");
  folder.write("lib/size.h", "const int size = 1;");
  const Checked checked(
      "#include <size.h>\n#include <lib.h>\nnamespace n { const int size = 2; }\nusing namespace n;\nint four = "
      "twice(2);\n",
      "-isystem '" + folder.path("lib") + "'", &folder);
  EXPECT_THAT(checked.summary(), testing::IsEmpty());
  const Checked dynamic("#include <size.h>\n#include <lib.h>\n__device__ Cell<int> cell;\n",
                        "-isystem '" + folder.path("lib") + "'", &folder);
  EXPECT_THAT(dynamic.summary(), testing::ElementsAre("3: error [device-variable-initializer]"));
}

TEST(Verdict, ReportsANumberWithAnUnknownSuffix) {
  EXPECT_THAT(Checked("int n = 28_i;").summary(), testing::ElementsAre("1: error [cpp-error]"));
}

TEST(Dialect, ReadsTheSpecifiersAsTheToolkitSpellsThemForMsvc) {
  const Scratch folder;
  Job job = jobIn(folder);
  job.settings.languageFlags.emplace_back("-fdeclspec");
  Analyzer analyzer(job);
  const std::vector<Finding> findings = findingsAfter(analyzer, textsOf(job, R"cu(
    #undef __device__
    #undef __global__
    __declspec(noinline) int onHost() { return 1; }
    __declspec(__device__) int onDevice() { return 1; }
    __declspec(__global__) void __declspec(launch_bounds(64, 1)) k(int* p) { *p = onDevice() + onHost(); })cu"));
  EXPECT_THAT(findings, testing::ElementsAre(
                            testing::Field(&Finding::message, testing::StartsWith("'onHost' runs only on the host"))));
}

}  // namespace
}  // namespace cudals
