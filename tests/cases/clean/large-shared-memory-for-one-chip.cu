// about: code for one chip may have more than 48 KB of static shared memory
// flags: -arch=sm_90a
__global__ void stage(int* p) {
  __shared__ int tile[20000];
  tile[*p] = 1;
  __syncthreads();
  *p = tile[p[1]];
}
