// about: the host's pass does not instantiate what only the device needs
// flags: --extended-lambda
struct Field {
#ifdef __CUDA_ARCH__
  __device__ int square() { return 1; }
#endif
};
template <class T> __host__ __device__ int twice(T* p) { return 2 * p->square(); }
template <class T> __global__ void direct(T* p) { twice(p); p->square(); }
template <class F> __global__ void call(F f) { f(); }
template <class T> void launch(T* p) { call<<<1, 1>>>([=] __device__() { p->square(); }); }
void run(Field* p) {
  direct<<<1, 1>>>(p);
  launch(p);
}
