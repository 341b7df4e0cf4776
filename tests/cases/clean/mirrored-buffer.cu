// about: each side follows its own pointer of a pair, and a flag keeps the kernel off a placeholder
struct Mirror {
  float *onHost, *onDevice;
  __host__ __device__ float& at(int i) {
#ifdef __CUDA_ARCH__
    return onDevice[i];
#else
    return onHost[i];
#endif
  }
};
__global__ void set(Mirror mirror, float* trace, bool traces) { mirror.at(0) = 1; if (traces) *trace = 1; }

void run() {
  Mirror mirror;
  float placeholder;
  mirror.onHost = new float[4];
  cudaMalloc(&mirror.onDevice, 16);
  set<<<1, 1>>>(mirror, &placeholder, false);
  mirror.at(0) = 2;
}
