// about: what a header may define for several units
//--- shared.cuh
__device__ int own_copy;
inline __device__ int one() { return 1; }
static __global__ void clear() {}
template <class T> __global__ void fill(T* p) { *p = one(); }
template <> __global__ void fill<char>(char*) {}
template __global__ void fill<int>(int*);
__attribute__((weak)) void hook() {}
//--- other.cu
#include "shared.cuh"
void run() { clear<<<1, 1>>>(); }
//--- main.cu
#include "shared.cuh"
int main() { clear<<<1, 1>>>(); }
