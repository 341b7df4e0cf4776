// about: nvcc and GCC at most warn of these
// flags: -w
#include <cstdio>
struct Counted { int x; __device__ Counted(const Counted& other) : x(other.x) {} };
struct Holder { const int& x; __device__ Holder(int a) : x(a + 1) {} };
__global__ void show(Counted* p, int x) { printf("%d", *p); p->x = [x](int x) { return x; }(1); }
int twice(auto x) { return 2 * x; }
int four() { return twice(2); }
