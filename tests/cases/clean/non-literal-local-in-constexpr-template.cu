// about: a constexpr member of a template may have a local of non-literal type
struct Timer { __device__ Timer() {} };

template <typename T>
struct Stage {
  __device__ constexpr int run() { Timer timer; return 1; }
};

__global__ void step(int* out) { *out = Stage<int>().run(); }
