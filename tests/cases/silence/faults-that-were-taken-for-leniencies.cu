// about: nvcc is lenient about void*, null pointers and return only in some forms
__device__ void store(int x) { return x; } // expect-error[cpp-error]
__global__ void step(void* bytes) { bytes++; } // expect-error[cpp-error]
__global__ void compare(int* p, int n) { *p = p == n; } // expect-error[cpp-error]
__device__ void two(const int** rows, int* p);
__global__ void second(int** rows) { two(rows, 1.5f); } // expect-error[overload]
