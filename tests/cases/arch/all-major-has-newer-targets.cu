// about: -arch=all-major compiles for each generation
// flags: -arch=all-major
template <int... Targets> constexpr int count = sizeof...(Targets);
static_assert(count<__CUDA_ARCH_LIST__> == 6);
__global__ void step() {
#if __CUDA_ARCH__ >= 1200
  unknown(); // expect-error[undeclared-name]
#endif
}
