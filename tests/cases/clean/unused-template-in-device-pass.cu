// about: the device pass does not read a template that nothing instantiates
template <typename T>
__device__ T warp_sum(T value) { return __reduce_add_sync(~0u, 1) + value; }

template <typename T>
struct Angle {
  __host__ __device__ static void prepare() {
#ifdef __CUDA_ARCH__
    using ::no_such_function;
#endif
  }
};
