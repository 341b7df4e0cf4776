// about: all declarations of a kernel must agree on __grid_constant__
__global__ void shift(const __grid_constant__ int by); // allow
__global__ void shift(const int by) {} // expect-error[kernel-parameter]
