// about: nvcc converts some pointers and zeros that Clang does not
// flags: -w
#include <cstddef>
__device__ void step() {}
__device__ void keep(const void*) {}
__global__ void passed() { keep(step); }
__global__ void assigned(void** out) { *out = step; }
__global__ void back(void* p) { static_cast<void (*)()>(p)(); }
__global__ void rows(int** p, int* out) { const int** read = p; *out = **read; }
__global__ void same(float* p) { *p = reinterpret_cast<float>(p[1]); }

template <class T>
__device__ int* none() { return T(0); }
__global__ void null(int** out) { *out = none<int>(); }

int* noneOnHost() { return (std::size_t)0; }
void run(const void* p) { reinterpret_cast<void (*)()>(p)(); }
