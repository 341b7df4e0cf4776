// about: nvcc folds the length of a literal, so that strlen is never called
#include <cstring>
__global__ void measure(int* p) { *p = strlen("abc"); }
