// Three faults that nvcc reports minutes later, or in mangled names. Try `cudals check examples` and `--fix`.
#include <algorithm>
#include <cmath>

float square(float x) { return x * x; }
float falloff(float x, float y) { return 1 / (1 + square(x) + square(y)); }

__device__ float weight(int row, int column) {
  return falloff(row, column);  // a host function
}

__global__ void bearing(double* angles, float* weights, int width) {
  const int row = blockIdx.x - width / 2;
  const int column = threadIdx.x - width / 2;
  const int index = blockIdx.x * width + threadIdx.x;
  angles[index] = atan2(row, column);                   // no device overload for two ints
  weights[std::min(index, width)] = weight(row, column);  // constexpr, but not for the device
}

float area(float side) { return square(side); }
