// about: a constant may come from a template in which Clang finds a call ambiguous
// flags: -w
struct Length { __device__ constexpr Length(int) {} };
__device__ constexpr int pick(int, double) { return 1; }
__device__ constexpr int pick(Length, int) { return 2; }
template <class T> __device__ constexpr int size(T x) { return pick(x, 1); }
__global__ void run(int* p) {
  constexpr int n = size(1);
  __shared__ int cells[n];
  cells[0] = *p;
}
struct Range { __device__ int* begin() { return nullptr; } __device__ int* end() { return nullptr; } };
inline void visit(Range range) { for (int each : range) {} }
