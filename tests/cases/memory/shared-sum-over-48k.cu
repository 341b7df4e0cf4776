// about: the shared variables of a kernel and its callees count together
__device__ void stage(int* data) {
  __shared__ int inner[8000];
  inner[data[0]] = 1;
  data[1] = inner[data[2]];
}

__global__ void process(int* data) { // expect-error[memory-limit]
  __shared__ int outer[8000];
  outer[data[0]] = 1;
  data[3] = outer[data[2]];
  stage(data);
}
