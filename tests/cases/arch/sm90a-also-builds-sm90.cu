// about: -arch=sm_90a compiles for compute_90 as well, which lacks wgmma
// flags: -arch=sm_90a
__global__ void begin_tile() {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); // expect-error[needs-newer-architecture]
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); // quiet
#endif
}
