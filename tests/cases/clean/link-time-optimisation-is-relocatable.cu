// about: -dlto implies -rdc=true
// flags: -dlto
__device__ float scale(float x);
__global__ void apply(float* p) { *p = scale(*p); }
