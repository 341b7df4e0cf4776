// about: nvcc takes float** for const float** only where it has no overload to choose, and changes no constant pointer
__device__ void sum(const float**) {}
__device__ void sum(const double**) {}
template <class T> __device__ void any(const T**) {}
struct Rows { __device__ Rows(const float**) {} };
__global__ void overloaded(float** p) { sum(p); } // expect-error[overload]
__global__ void templated(float** p) { any<float>(p); } // expect-error[overload]
__global__ void constructed(float** p) { Rows rows{p}; } // expect-error[cpp-error]
__global__ void advanced(void* const p) { p += 4; } // expect-error[cpp-error]
float* converted(void* p) { return p + 4; } // expect-error[cpp-error]
