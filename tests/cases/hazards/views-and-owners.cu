// about: constructors, accessors, smart pointers and algorithms hide nothing
#include <algorithm>
#include <memory>
struct View {
  float* cells;
  View(float* p) : cells(p) {}
  __device__ float& operator()(int i) const { return cells[i]; }
};
__global__ void set(View view) { view(threadIdx.x) = 1; }
__global__ void parity(float* p) {
  if ((blockIdx.x * blockDim.x + threadIdx.x) % 2) __syncthreads(); // expect-hazard[divergent-barrier]
  else __syncthreads(); // expect-hazard[divergent-barrier]
}
void launch(float* p, int n) {
  if (n == 0) return;
  set<<<1, n>>>(View(p)); // expect-hazard[host-memory-in-kernel]
}
void fill(float* p, int n) { std::fill_n(p, n, 0.f); }
constexpr dim3 wide(64, 32);

void run() {
  auto owner = std::make_unique<float[]>(8);
  fill(owner.get(), 8);
  launch(owner.get(), 8);
  View* views;
  cudaMalloc(&views, sizeof(View));
  cudaMalloc(&views->cells, 32); // expect-hazard[device-memory-on-host]
  float* device;
  cudaMalloc(&device, 32);
  std::fill(device, device + 8, 0.f); // expect-hazard[device-memory-on-host]
  parity<<<1, wide>>>(device); // expect-hazard[launch-size]
}
