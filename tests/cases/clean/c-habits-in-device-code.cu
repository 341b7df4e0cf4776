// about: nvcc lets device code do arithmetic on void*, order a pointer with 0 and truncate one
__global__ void peek(void* bytes, float* maybe, int* out) {
  if (maybe > 0) *out = *(char*)(bytes + threadIdx.x) + (int)maybe;
}
