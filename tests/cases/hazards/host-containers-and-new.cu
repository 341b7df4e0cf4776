// about: a vector's elements, new and a string literal are host memory too
#include <array>
#include <cstdio>
#include <vector>
__device__ float first(const float* p) { return p[0]; }
__global__ void copy(float* out, const float* in) { *out = first(in + threadIdx.x); }
__global__ void initial(float* out, const char* name) { *out = *name; }
__global__ void greet(const char* name) { printf("%s", name); }
float* makeRow() { return new float[8]; }

void run(float* out) {
  std::vector<float> row(8);
  std::array<float, 8> fixed{};
  copy<<<1, 8>>>(out, row.data()); // expect-hazard[host-memory-in-kernel]
  copy<<<1, 8>>>(out, &row[2]); // expect-hazard[host-memory-in-kernel]
  copy<<<1, 8>>>(out, fixed.data()); // expect-hazard[host-memory-in-kernel]
  copy<<<1, 8>>>(out, new float[8]); // expect-hazard[host-memory-in-kernel]
  copy<<<1, 8>>>(out, makeRow()); // expect-hazard[host-memory-in-kernel]
  initial<<<1, 1>>>(out, "name"); // expect-hazard[host-memory-in-kernel]
  greet<<<1, 1>>>("name"); // expect-hazard[host-memory-in-kernel]
  cudaMalloc(&out, 32);
  std::vector<float> fetched(out, out + 8); // expect-hazard[device-memory-on-host]
}
