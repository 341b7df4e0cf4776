// about: a bound computed from a const float is a constant
const float radius = 2.5f;
const int width = 2 * radius + 1;
template <int N> struct Window {};

__global__ void blur(float* out) {
  __shared__ float taps[width];
  Window<width> window;
  taps[threadIdx.x] = 1;
  *out = taps[0] + sizeof window;
}
