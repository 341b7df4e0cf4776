// about: only the newer target compiles the faulty branch, and a system header's macro selects it
// flags: -isystem lib -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90
//--- lib/features.cuh
#if __CUDA_ARCH__ >= 900
#define LIB_HAS_CLUSTERS 1
#endif
//--- main.cu
#include <features.cuh>
__global__ void rank(int* out) {
#ifdef LIB_HAS_CLUSTERS
  *out = clusterRank(); // expect-error[undeclared-name]
#endif
}
