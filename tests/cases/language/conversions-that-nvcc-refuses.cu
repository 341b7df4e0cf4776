// about: only a zero that is written as one is a null pointer, and no qualifier is dropped
__device__ int zero() { return 0; }
__global__ void called(int** out) { int* p = zero(); *out = p; } // expect-error[cpp-error]
__global__ void one(int** out) { int* p = int(1); *out = p; } // expect-error[cpp-error]
__global__ void toFunction(void* p) { void (*f)() = p; f(); } // expect-error[cpp-error]
__global__ void dropsConst(const int** p) { int** q = p; **q = 1; } // expect-error[cpp-error]
