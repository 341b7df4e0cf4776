// about: where the worst conversions are equally bad, nvcc finds the call ambiguous too
struct Length {
  __device__ Length(float) {}
  __device__ Length(int, int) {}
  __device__ Length(float, float) {}
  __device__ operator float() const { return 1; }
  __device__ int step(int, float) { return 1; }
  __device__ int step(float, int) { return 2; }
};
__device__ Length operator*(Length a, Length) { return a; }

__global__ void product(Length* p, float* out) { *out = *p * 2.f; } // expect-error[cpp-error]
__global__ void member(Length* p, int* out) { *out = p->step(1, 1); } // expect-error[cpp-error]
__global__ void construct() { Length length(1, 2.f); } // expect-error[cpp-error]
__global__ void allocate(Length** p) { *p = new Length(1, 2.f); } // expect-error[cpp-error]
