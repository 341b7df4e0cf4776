// about: definitions that come from a macro, a header or an instantiation, and calls that are never compiled
// flags: -rdc=true
//--- api.cuh
#define DEFINE(name) void launch_##name() {}
void launch_blur();
void from_header();
void never();
extern "C" double cbrt(double) noexcept;
template <class T> __global__ void fill(T* p);
struct Point { __device__ float operator*(float) const; };
__device__ float unreached();
//--- impl.inl
void from_header() {}
template <class T> __global__ void fill(T* p) { *p = 0; }
//--- impl.cu
#include "api.cuh"
#include "impl.inl"
DEFINE(blur)
void use() { fill<int><<<1, 1>>>(nullptr); }
__device__ float Point::operator*(float x) const { return x; }
//--- main.cu
#include "api.cuh"
inline void unused() { never(); }
__global__ void scale(float* p) { *p = Point() * *p; }
int main(int argc, char**) {
  launch_blur();
  from_header();
  fill<int><<<1, 1>>>(nullptr);
  if (sizeof(int) == 1) never();
  return (false && (never(), true)) + cbrt(argc);
}
