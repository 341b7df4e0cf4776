// about: a mask of all bits and abs are constants for nvcc
// flags: -w
template <int N> __global__ void mask(unsigned* p) { constexpr unsigned all = (1u << N) - 1; *p = all; }
template <int N> __global__ void most(int* p) { constexpr int top = (1 << N) - 1; *p = top; }
template <int N> __global__ void size(int* p) { constexpr int length = abs(N); *p = length; }
void run() { mask<32><<<1, 1>>>(0); most<31><<<1, 1>>>(0); size<-1><<<1, 1>>>(0); }
