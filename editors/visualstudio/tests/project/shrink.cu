// Debug has a warning and Release an error, so a finding shows which configuration was checked.
float halve(float x) { return x / 2; }

#ifdef NDEBUG
__global__ void shrink(float* p) { *p = halve(*p); }
#else
__host__ __device__ float quarter(float x) { return halve(x) / 2; }
__global__ void shrink(float* p) { *p = quarter(*p); }
#endif
