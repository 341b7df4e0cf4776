// about: a condition may be just what keeps a pointer or a size from doing harm
#include <cstdlib>
#include <cstring>
#define COUNT 4096
__global__ void clear(float* p) { if (p) p[threadIdx.x] = 0; }
__device__ void store(float* p, bool waits) { *p = 1; if (waits) __syncthreads(); }
__global__ void __launch_bounds__(256) bounded(float* p) {
  if (threadIdx.x < 256) __syncthreads();
  if (threadIdx.x == 0) store(p, false);
}
template <int Threads> void launch(float* p) { clear<<<1, Threads>>>(p); }

void zero(float* p) {
  cudaPointerAttributes where;
  if (cudaPointerGetAttributes(&where, p) == cudaSuccess) cudaMemset(p, 0, 4); else memset(p, 0, 4);
}

void run(bool onDevice, int most, float* given) {
  float *device = nullptr, *host = nullptr, local[1];
  if (onDevice) cudaMalloc(&device, 32); else host = (float*)malloc(32);
  if (!onDevice && device) device[0] = 1;
  if (onDevice) clear<<<1, 8>>>(host);
  zero(local);
  if (COUNT <= most) clear<<<1, COUNT>>>(given);
  const int rest = COUNT % 256;
  const bool hasRest = rest != 0;
  if (hasRest) clear<<<1, rest>>>(given);
  if (most >= 2048) launch<2048>(given); else launch<256>(given);
}
