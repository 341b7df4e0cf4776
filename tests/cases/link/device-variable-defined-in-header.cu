// about: with -rdc a device variable in a shared header is defined twice
// flags: -rdc=true
//--- step.cuh
__device__ int step; // expect-error[duplicate-symbol]
//--- other.cu
#include "step.cuh" // allow
//--- main.cu
#include "step.cuh" // allow
int main() {}
