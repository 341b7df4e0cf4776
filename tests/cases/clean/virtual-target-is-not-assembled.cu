// about: with only PTX as its output, a build has none of ptxas's errors
// flags: -arch=compute_75
__global__ void stage(int* p) {
  __shared__ int tile[20000];
  tile[*p] = 1;
  __syncthreads();
  *p = tile[p[1]];
}
__device__ void elsewhere();
__global__ void wait() { elsewhere(); asm volatile("cp.async.wait_all;"); }
