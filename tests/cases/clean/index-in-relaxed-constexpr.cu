// about: with relaxed constexpr, a constexpr function may read the thread's index
// flags: --expt-relaxed-constexpr
template <class T>
constexpr T block() { return T(blockIdx.x); }
__global__ void number(int* p) { *p = block<int>(); }
