// about: lenient code in one instantiation, or in one use of a macro's argument, does not disturb the others
// flags: -w
template <class T> __device__ constexpr bool positive(T x) { return x > 0; }
struct Step { __device__ float operator+(int) const { return 1; } };
template <class P> __device__ auto at(P p, int n) { return p + n; }
struct Templated { template <int N> __device__ int at(int) { return N; } };
struct Plain { int at; };
template <class T> __device__ int either(T t) { return t.at<1>(2); }
__device__ void read(const float**) {}
template <class T> __device__ void deduce(T**) {}
#define BOTH(x) read(x); deduce(x)
__device__ char buffer[64];
__device__ void* middle = (void*)buffer + 32;
struct List { int* head; __device__ constexpr List() : head((size_t)0) {} };
__device__ List list;
__device__ float* rows[2];
__device__ const float** view = rows;

__global__ void run(float** p, void* bytes) {
  static_assert(positive(1), "");
  **p = at(Step(), 1) + positive(p) + either(Templated()) + either(Plain());
  at(bytes, 1);
  BOTH(p);
}
