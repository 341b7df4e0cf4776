// about: after typename, the template keyword may be left out
struct Traits { template <typename U> using Same = U; };

template <typename T>
__device__ int one() {
  typename T::Same<int> value = 1;
  return value;
}

__global__ void fill(int* out) { *out = one<Traits>(); }
