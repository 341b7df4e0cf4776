// about: a barrier is no safer in a helper, and is fine where all threads may come
#include <cooperative_groups.h>
__device__ void publish(float* p) { *p = 1; __syncthreads(); }

__global__ void mixed(float* p, int n) {
  const int tid = threadIdx.x;
  if (tid == 0) publish(p); // expect-hazard[divergent-barrier]
  if (tid % 2 == 0 && n > 4) cooperative_groups::this_thread_block().sync(); // expect-hazard[divergent-barrier]
  if (tid < blockDim.x / 2) __syncthreads(); // expect-hazard[divergent-barrier]
  if (tid < blockDim.x) __syncthreads(); // quiet
  if (tid < 256) __syncthreads(); // quiet
  if (tid < n) __syncthreads(); // quiet
  if (tid == 0 || n > 0) p[0] = 0;
  if (tid < 32) __syncwarp(); // quiet
  if (tid < 32) { __syncthreads(); return; } // quiet
  if (tid >= 64) return;
  __syncthreads(); // quiet
}

void run(float* p) { mixed<<<1, 256>>>(p, 256); }
