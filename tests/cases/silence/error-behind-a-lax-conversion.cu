// about: nvcc lets float** pass for const float**, and still rejects the rest of the function
__device__ float first(const float** rows) { return **rows; }
__global__ void gather(float** rows, float* out) {
  out[0] = first(rows);
  out[1] = rand(); // expect-error[host-call-in-device-code]
}
