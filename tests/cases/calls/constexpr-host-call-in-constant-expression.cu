// about: inside a device function, even a constant expression may not call a constexpr host function
#include <limits>

__global__ void reset(float* best) {
  constexpr float largest = std::numeric_limits<float>::max(); // expect-error[host-call-in-device-code]
  *best = largest;
}
