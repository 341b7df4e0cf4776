// about: nvcc's front end lets these pass in templates
// flags: -w
namespace geometry { struct Point { float x; }; }
template <class T> __device__ T twice(T a) { return a + a; }
__device__ geometry::Point operator+(geometry::Point a, geometry::Point) { return a; }

struct Loader { __device__ void load(int) {} };
template <class T> __device__ void fetch(T a) { a.template load(1); }
template <int N> __device__ void repeat() { for (int N = 0; N < 2; ++N) {} }

template <class K> struct Map {
  struct Base {
    K* slots;
    template <class H> __device__ K* slot(H) { return slots; }
    template <class H> __device__ const K* slot(H) const { return slots; }
  };
  struct View : Base { template <class H> __device__ void insert(H h) { K* p = slot(h); *p = 1; } };
};
template <class View> __global__ void all(View __restrict__ view, geometry::Point* p) {
  *p = twice(*p);
  fetch(Loader());
  repeat<1>();
  view.insert(1);
}
void run(Map<int>::View view) { all<<<1, 1>>>(view, nullptr); }
