// about: nvcc drops an operand of ?:, && or || that a constant rules out, with its calls and variables
// flags: -w
int slow(int x);
int table;
__device__ int fast(int x) { return x; }

template <bool IsFast>
__device__ int pick(int x) { return IsFast ? fast(x) : slow(x) + table; }
constexpr bool logs = false;
__global__ void run(int* p) { *p = pick<true>(*p) + (logs && slow(*p)); }
