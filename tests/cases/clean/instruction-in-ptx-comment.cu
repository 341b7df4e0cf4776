// about: a comment in PTX holds no instruction
__global__ void one(int* p) { asm("/* later; cp.async.wait_all; */ mov.b32 %0, 1;" : "=r"(*p)); }
