// about: device code may assign a braced list to a half2
#include <cuda_fp16.h>

__global__ void splat(half2* out, half value) { *out = {value, value}; }
