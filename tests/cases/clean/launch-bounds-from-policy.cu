// about: the member of a constant temporary is a launch bound
struct Policy { int threads; int blocks; };
template <class T, int Blocks>
__host__ __device__ constexpr Policy policy() { return {256, Blocks}; }
template <class T>
__global__ void __launch_bounds__(policy<T, 1>().threads, policy<T, 2>().blocks) clear(T* p) { *p = 0; }
void run(int* p) { clear<<<1, 1>>>(p); }
