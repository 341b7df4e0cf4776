// about: in device code a const float counts as a constant
const float radius = 2;

__global__ void blur(float* out) {
  constexpr float diameter = 2 * radius;
  float taps[int(diameter)] = {};
  *out = taps[threadIdx.x];
}
