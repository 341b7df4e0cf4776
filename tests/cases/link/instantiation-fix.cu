// about: the missing instantiation is added behind the template, in its namespace
// flags: -rdc=true
// fixable
//--- fill.cuh
namespace grid { template <class T, int N> __global__ void fill(T* data); }
//--- fill.cu
#include "fill.cuh"
namespace grid {
template <class T, int N> __global__ void fill(T* data) { *data = N; }
}
//--- main.cu
#include "fill.cuh"
int main() {
  grid::fill<double, 3><<<1, 32>>>(nullptr); // expect-error[undefined-symbol]
}
