// about: nvcc preprocesses first, so a macro may expand to a pragma
#define UNROLL #pragma unroll

__global__ void sum(float* data) {
  UNROLL
  for (int i = 1; i < 4; ++i) data[0] += data[i];
}
