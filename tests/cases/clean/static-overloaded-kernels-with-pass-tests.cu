// about: static kernels of one name are not mixed up when the passes' layouts are compared
struct Large { double cells[8]; };
static __global__ void fill(int* p) {
#if __CUDA_ARCH__ >= 700
  *p = 1;
#endif
}
static __global__ void fill(Large large, double* p) { *p = large.cells[0]; }
void run(int* p, double* q) { fill<<<1, 1>>>(p); fill<<<1, 1>>>(Large{}, q); }
