// about: a kernel cannot be noexcept
// fixable
__global__ void clear(int* flag) noexcept { *flag = 0; } // expect-error[kernel-declaration]
