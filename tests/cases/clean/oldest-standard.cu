// about: a kernel with PTX in C++03
// flags: -std=c++03
__global__ void one(int* p) { asm("mov.b32 %0, 1;" : "=r"(*p)); }
