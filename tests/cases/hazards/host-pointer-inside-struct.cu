// about: copying a struct does not copy what its members point to
#include <cstdlib>
struct Row { int size; float* cells; __device__ float at(int i) const { return cells[i]; } };
__global__ void byValue(Row row, float* out) { *out = row.at(0); }
__global__ void byPointer(Row* row) { row->cells[threadIdx.x] = 0; }
__global__ void onlySize(Row row, float* out) { *out = row.size; }

void run(float* out) {
  Row row{8, (float*)malloc(32)};
  byValue<<<1, 1>>>(row, out); // expect-hazard[host-memory-in-kernel]
  onlySize<<<1, 1>>>(row, out); // quiet
  Row* copy;
  cudaMalloc(&copy, sizeof row);
  cudaMemcpy(copy, &row, sizeof row, cudaMemcpyHostToDevice);
  byPointer<<<1, 8>>>(copy); // expect-hazard[host-memory-in-kernel]
  float* cells;
  cudaMalloc(&cells, 32);
  cudaMemcpy(copy, &row, sizeof row, cudaMemcpyHostToDevice);
  cudaMemcpy(&copy->cells, &cells, sizeof cells, cudaMemcpyHostToDevice); // quiet
  byPointer<<<1, 8>>>(copy); // quiet
  row.cells = cells;
  byValue<<<1, 1>>>(row, out); // quiet
}
