// What the unit uses of a system header is checked, whether or not the header comes from a precompiled prefix.
#include <gmock/gmock.h>

#include "analysis/base/text.h"
#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Use {
  const char* header;
  const char* unit;
  /// Empty where nvcc accepts the unit.
  std::string finding;
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(const Use& use, std::ostream* out) { *out << use.header; }

class SystemHeader : public testing::TestWithParam<Use> {};

TEST_P(SystemHeader, IsJudgedAsByNvccWithAndWithoutAPrefix) {
  const Use& use = GetParam();
  const Scratch folder;
  folder.write("lib/lib.h", compose("int onHost(int);\n{0}\n", use.header));
  const std::string source = compose("#include <lib.h>\n{0}\n", use.unit);
  const std::string flags = compose("-isystem '{0}'", folder.path("lib"));
  EXPECT_EQ(askNvcc(source, flags).accepts, use.finding.empty());

  const Checked cold(source, flags, &folder);
  EXPECT_EQ(llvm::join(cold.summary(), "; "), use.finding) << testing::PrintToString(cold.findings());
  for (const bool isDevicePass : {true, false}) {
    const Job job = jobIn(folder, flags, isDevicePass);
    Analyzer analyzer(job);
    analyzer.update(textsOf(job, source));
    analyzer.complete([] { return false; });
    for (const std::string& prefix : analyzer.report().wantedPrefixes.value_or(std::vector<std::string>()))
      precompile(job, prefix);
  }
  EXPECT_EQ(Checked(source, flags, &folder).findings(), cold.findings());
}

INSTANTIATE_TEST_SUITE_P(
    All, SystemHeader,
    testing::Values(
        Use{"inline int khz() { return cudaDeviceProp().clockRate; } struct Clock { int rate() { return khz(); } };",
            "int rate() { return Clock().rate(); }", "2: error [removed-api]"},
        Use{"__device__ inline int inner() { return onHost(1); } static __device__ int outer() { return inner(); }",
            "__global__ void run(int* p) { *p = outer(); }", "2: error [host-call-in-device-code]"},
        Use{"__device__ inline int sum(int x) { return __reduce_add_sync(~0u, x); }",
            "__global__ void run(int* p) { *p = sum(1); }", "2: error [needs-newer-architecture]"},
        Use{"extern int count; template <class T> __device__ T get() { return count; }",
            "__global__ void run(int* p) { *p = get<int>(); }", "2: error [host-variable-in-device-code]"},
        Use{"__device__ inline void leave() { throw 1; }", "__global__ void run() { leave(); }",
            "2: error [unsupported-in-device-code]"},
        Use{R"(__device__ inline void wait() { asm volatile("cp.async.wait_all;"); })",
            "__global__ void run() { wait(); }", "2: error [needs-newer-architecture]"},
        Use{"__device__ inline int one() { return 1; } inline int crosses() { return one(); }",
            "int run() { return crosses(); }", "2: error [device-call-in-host-code]"},
        Use{"inline int early() { return late(); } inline int late() { return 1; }", "int run() { return early(); }",
            "2: error [undeclared-name]"},
        Use{"__global__ void emitted(int* p) { *p = onHost(1); }", "", "1: error [host-call-in-device-code]"},
        Use{"__device__ inline int widen(long x) { return x; } __device__ inline int first() { return widen(1); }",
            "int widen(int); __global__ void run(int* p) { *p = first(); }", ""},
        Use{"__device__ inline int both(long x) { return x; } __device__ inline int first() { return both(1); }",
            "__device__ int both(double); __global__ void run(int* p) { *p = first(); }", ""},
        Use{"template <class T> __device__ int get(T t) { return t.at<1>(2) + onHost(1); }",
            "struct S { template <int N> __device__ int at(int) { return N; } }; __global__ void run() { get(S()); }",
            "2: error [host-call-in-device-code]"}));

TEST(OtherPasses, AreNotCalledForByTheToolkitAndTheCLibrary) {
  const Scratch folder;
  const Job job = jobIn(folder);
  Analyzer analyzer(job);
  ASSERT_THAT(findingsAfter(analyzer,
                            textsOf(job,
                                    "#include <cassert>\n#include <cstdio>\n__global__ void run(float* p) { assert(p); "
                                    "*p = sqrtf(*p); __syncthreads(); }\nint main() { float* p; cudaMalloc((void**)&p, "
                                    "4); run<<<1, 1>>>(p); printf(\"%d\", cudaDeviceSynchronize()); }\n")),
              IsEmpty());
  EXPECT_TRUE(analyzer.report().passesAreAlike);
}

TEST(RepairedHeader, IsBuiltIntoThePrefix) {
  const Scratch folder;
  folder.write("get.h", "template <class T> __device__ int get(T t) { return t.at<1>(2); }\n");
  const Job job = jobIn(folder);
  const Texts texts = textsOf(job,
                              "#include \"get.h\"\nstruct S { template <int N> __device__ int at(int) { return N; } "
                              "};\n__global__ void run() { get(S()); }\n");
  Analyzer first(job);
  first.update(texts);
  first.complete([] { return false; });
  const Report report = first.report();
  EXPECT_THAT(report.findings, IsEmpty());
  EXPECT_EQ(first.fullParses(), 2);
  for (const std::string& prefix : report.wantedPrefixes.value_or(std::vector<std::string>())) precompile(job, prefix);

  Analyzer second(job);
  EXPECT_THAT(findingsAfter(second, texts), IsEmpty());
  EXPECT_EQ(second.fullParses(), 1);
}

TEST(RepairedBody, IsEditedWithoutAFullParse) {
  const Scratch folder;
  const Job job = jobIn(folder);
  const auto textWith = [&](const char* typed) {
    return textsOf(
        job,
        compose(
            "__device__ int first(const int**);\ntemplate <class T> __global__ void run(T* p) {{ auto x = first(&p); "
            "{0} }\ntemplate __global__ void run(int*);\n__device__ int first(const int**) {{ return 1; }\n",
            typed));
  };
  Analyzer analyzer(job);
  EXPECT_THAT(findingsAfter(analyzer, textWith("")), IsEmpty());
  const unsigned parses = analyzer.fullParses();
  EXPECT_THAT(findingsAfter(analyzer, textWith("srand(x);")),
              ElementsAre(testing::Field(&Finding::rule, "host-call-in-device-code")));
  EXPECT_EQ(analyzer.fullParses(), parses);
}

}  // namespace
}  // namespace cudals
