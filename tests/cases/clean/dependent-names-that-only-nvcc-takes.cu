// about: a cast without typename, a class key on an alias, and a default that names a member
struct Curve {
  struct Point { __device__ Point(int) {} };
  using Affine = Point;
};
#ifdef __CUDA_ARCH__
template <int N> struct Limbs {
  static const int n = N;
  static __device__ int count(int n = n) { return n; }
};
#endif
template <class T, class Affine = class T::Affine> __global__ void add(T*) { (void)T::Point(1); }
void run(Curve* p) { add<<<1, 1>>>(p); }
