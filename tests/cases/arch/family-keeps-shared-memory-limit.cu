// about: code for a family of chips has at most 48 KB of static shared memory
// flags: -gencode arch=compute_100f,code=sm_100f
__global__ void stage(int* p) { // expect-error[memory-limit]
  __shared__ int tile[20000];
  tile[*p] = 1;
  __syncthreads();
  *p = tile[p[1]];
}
