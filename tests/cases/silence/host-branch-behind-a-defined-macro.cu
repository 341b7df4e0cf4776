// about: a macro of the command line tells the passes apart, and the fault is on the host's side
// flags: -DON_GPU=__CUDA_ARCH__
__host__ __device__ int lanes() {
#if ON_GPU
  return 32;
#else
  return hostLanes(); // expect-error[undeclared-name]
#endif
}
