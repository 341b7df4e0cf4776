#include <gmock/gmock.h>

#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Hover, SaysWhereAFunctionRunsWhyAndWhetherItCanBeCalled) {
  Checked checked(R"cu(
    int plain(int x);
    template <class T> __device__ T written(T x) { return x; }
    struct Pair { int a = 1; Pair() = default; };
    __global__ void k(int* p) { auto local = [] { return 1; }; *p = plain(written(local())) + Pair().a; })cu");
  EXPECT_EQ(checked.hover("plain"),
            "int plain(int x)\nRuns on the host only, the default for a function without an annotation.\n"
            "It cannot be called from here: `k` runs on the device.");
  EXPECT_EQ(checked.hover("written"),
            "__device__ int written<int>(int x)\nRuns on the device only, as `__device__` is written.\nIt can be "
            "called from here.\nReached from 1 kernel: `k` → `written<int>`.");
  EXPECT_THAT(checked.hover("local"), HasSubstr("Runs on the device only: a lambda without an annotation"));
  EXPECT_THAT(checked.hover("Pair"), HasSubstr("inferred"));
  EXPECT_THAT(checked.hover("k("), AllOf(HasSubstr("__global__ void k(int *p)\n"), HasSubstr("A kernel")));
}

TEST(Hover, SaysWhereAVariableLives) {
  Checked checked(R"cu(
    int onHost;
    __constant__ float taps[3];
    __global__ void k(int* p) { __shared__ int tile[4]; int own = tile[threadIdx.x] + onHost; *p = own; }
    float first() { return taps[0]; })cu");
  EXPECT_THAT(checked.hover("onHost"), AllOf(HasSubstr("host memory"), HasSubstr("cannot be used from here")));
  EXPECT_THAT(checked.hover("tile"), AllOf(HasSubstr("__shared__ int tile[4]\n"), HasSubstr("can be used from here")));
  EXPECT_THAT(checked.hover("taps"), AllOf(HasSubstr("constant memory"), HasSubstr("cudaMemcpyFromSymbol")));
  EXPECT_THAT(checked.hover("threadIdx"), HasSubstr("only on the device"));
  EXPECT_EQ(checked.hover("own"), "int own\nA local variable, one for each thread: `k` runs on the device.");
  EXPECT_EQ(checked.hover("return"), "no hover");
}

TEST(Hover, DoesNotJudgeAnUnevaluatedOperand) {
  EXPECT_THAT(Checked("int host(int x = 1);\n__global__ void k(int* p) { *p = sizeof(host()); }").hover("host"),
              AllOf(HasSubstr("int host(int x = 1)"), testing::Not(HasSubstr("from here"))));
}

TEST(Hover, SaysWhereAPointerPoints) {
  Checked checked(R"cu(
    void use(float*, float*, float*, float*);
    void run(float* given) {
      float *reused = new float[4], *shared, *first = reused;
      cudaMalloc(&reused, 16);
      cudaMallocManaged(&shared, 16);
      use(first, reused, shared, given);
    })cu");
  EXPECT_THAT(checked.hover("first"), HasSubstr("points to the host's heap"));
  EXPECT_THAT(checked.hover("reused"), HasSubstr("points to device memory"));
  EXPECT_THAT(checked.hover("shared"), HasSubstr("points to managed memory"));
  EXPECT_THAT(checked.hover("given"), testing::Not(HasSubstr("points to")));
}

TEST(Hover, ShowsARecursion) {
  Checked checked(R"cu(
    __device__ int odd(int);
    __device__ int even(int n) { return n ? odd(n - 1) : 1; }
    __device__ int odd(int n) { return n ? even(n - 1) : 0; })cu");
  EXPECT_THAT(checked.hover("even"), HasSubstr("`even` → `odd` → `even`"));
}

}  // namespace
}  // namespace cudals
