// about: a function's name is no index
__device__ int lane() { return 1; }
__global__ void shift(float* p) { *p = p[lane + 1]; } // expect-error[cpp-error]
