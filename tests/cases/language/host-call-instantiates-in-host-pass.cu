// about: a call from the host has it instantiated there too
struct Field {
#ifdef __CUDA_ARCH__
  __device__ int square() { return 1; }
#endif
};
template <class T> __host__ __device__ int twice(T* p) { return 2 * p->square(); } // expect-error[undeclared-name]
int run(Field* p) { return twice(p); } // allow
