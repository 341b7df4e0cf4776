// about: nvcc takes redeclarations and explicit instantiations that add a specifier or a default
// flags: -w
__device__ int one() { return 1; }
__device__ __forceinline__ int one();
template <class T> __device__ int add(T, int);
template <class T> __device__ int add(T x, int step = 1) { return x + step; }
template __device__ __forceinline__ int add(float, int);
template <class T> __global__ void run(T* p) { *p = add(one()); }
template static __global__ void run(int*);
extern "C" static int two() { return 2; }

namespace shapes {
class Circle;
template <class T> struct Box { typedef T Value; void open(); };
template <class T> void Box<T>::open() {}
}
class shapes::Circle;
using namespace shapes;
template struct Box<int>;
template <class T> struct Crate : Box<T> { using Box<T>::Value; };
Crate<int> crate;
struct Base { int size; };
struct Hidden : private Base { Base::size; };
static_assert(sizeof(int) == 4, "\033[1mtoo small\033[0m");

int main(unsigned count, char**) { return two() + Hidden().size; }
