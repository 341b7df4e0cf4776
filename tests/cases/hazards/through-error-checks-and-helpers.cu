// about: error-checking macros and helper functions hide nothing
#include <cstdio>
#include <cstdlib>
#include <cstring>
#define CHECK(call) do { cudaError_t status = (call); if (status != cudaSuccess) { puts(cudaGetErrorString(status)); exit(1); } } while (0)
#define VERIFY(call) verify((call), __LINE__)
void verify(cudaError_t status, int line) { if (status) exit(line); }
template <class T> __global__ void clear(T* p) { p[threadIdx.x] = 0; }
void launch(float* p) { clear<<<1, 8>>>(p); } // expect-hazard[host-memory-in-kernel]
void fill(float* p, int n) { for (int i = 0; i < n; ++i) p[i] = i; }
void download(float* to, const float* from) { CHECK(cudaMemcpy(to, from, 32, cudaMemcpyDeviceToHost)); }
float* shared;

void run() {
  float *device, local[8];
  CHECK(cudaMalloc((void**)&device, 32));
  VERIFY(cudaMalloc(&shared, 32));
  shared[1] = 0; // expect-hazard[device-memory-on-host]
  launch(local);
  fill(device, 8); // expect-hazard[device-memory-on-host]
  fill(local, 8); // quiet
  download(device, local); // expect-hazard[copy-direction]
  download(local, device); // quiet
  memset(device, 0, 32); // expect-hazard[device-memory-on-host]
  CHECK(cudaMemset(local, 0, 32)); // expect-hazard[copy-direction]
  free(device); // expect-hazard[device-memory-on-host]
}
