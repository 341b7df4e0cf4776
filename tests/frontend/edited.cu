// The text that edit_test.cpp edits at random. It has each kind of body, and each kind of code that follows one.
#include <cstdio>
#include <library.h>

#define SCALE 2
struct Late;
int onHost(int x);
int hostGlobal;
__device__ int deviceGlobal;
__device__ int forward(int x);
int defaulted(int x);
constexpr int three() { return 3; }

template <typename T>
struct Box {
  T value;
  __host__ __device__ Box(T v) : value(v) { int i = 0; }
  __device__ T get() const { int i = 1; return value; }
  template <typename U>
  __host__ __device__ U as() const { int i = 2; return U(value); }
  template <int N>
  __host__ __device__ int at(int) const { return N; }
  __device__ void outside();
  friend __device__ int peek(const Box& box) { int i = 3; return 0; }
};

template <typename T>
__device__ void Box<T>::outside() { int i = 4; value = get(); }

template <typename T>
struct Checked { static_assert(sizeof(T) == 4, "four bytes"); };

template <typename T>
struct Holder { T held; };
template <typename T>
struct Indirect { static constexpr int size = sizeof(Checked<T>); };
template <typename T, typename = void>
constexpr bool isComplete = false;
template <typename T>
constexpr bool isComplete<T, decltype(void(sizeof(T)))> = true;
__host__ __device__ void report(int line);
__host__ __device__ int firstOf(const int** rows);

struct Cell {
  int x;
  __device__ Cell() {}
  __device__ ~Cell() {}
};
__constant__ Cell cells[2];

namespace shapes {
struct Shape {
  int sides = 0;
  __device__ Shape() : sides{1} { int i = 5; }
  __device__ virtual int area() const { int i = 6; return corner(); }
  __device__ ~Shape() { int i = 7; }
  struct Inner { int host() { int i = 8; return 0; } };
  __device__ int corner() const { int i = 9; return sides; }
};
inline __device__ int unused() { int i = 10; return i; }
int outOfLine();
}  // namespace shapes

int shapes::outOfLine() { int i = 11; return i; }

template <typename T>
__device__ T twice(T x) { int i = 12; return x * SCALE; }

template <>
__device__ char twice<char>(char x) { int i = 13; return x; }

template <typename T, typename F>
__global__ void each(T* data, F f) {
  int i = threadIdx.x;
  extern __shared__ unsigned char staging[];
#pragma unroll
  for (int k = 0; k < 2; ++k) { data[i] = f(twice(data[i])); }
  Box<T> box(data[i]);
  box.outside();
  data[i] = box.template as<T>() + peek(box);
}

__global__ void plain(int* data, Late* late) {
  int i = threadIdx.x;
#define LOCAL 5
#ifdef __CUDA_ARCH__
  data[i] = forward(i) + LOCAL;
#endif
  shapes::Shape shape;
  data[i] += shape.area();
}

__host__ __device__ int both(int i) { return i + 1; }

void launch(int* a, float* b, Late* late) {
  int i = 14;
  each<<<1, 32>>>(a, [=] __device__(int x) { return x + i; });
  each<<<1, 32>>>(b, [] __device__(float x) { return both(x); });
  plain<<<1, 1>>>(a, late);
}

#undef SCALE
#define SCALE "text"
#define LATER_MACRO 1
struct Late { int member; };
enum { laterEnumerator };
using namespace shapes;
__device__ int forward(int i) { return i; }
__device__ int laterFunction(int i) { return i; }
__device__ double both(double i) { return i; }
int defaulted(int i = 1) { return i; }
template <>
struct Checked<short> {};
template __global__ void each(int*, int (*)(int));

void usesLaterCode() { Holder<Late> late; (void)Indirect<short>::size; static_assert(isComplete<Late>); report(__LINE__); }
static_assert(__COUNTER__ == 0);

int main() { int i = 15; launch(nullptr, nullptr, nullptr); return i; }
