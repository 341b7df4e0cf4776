// about: device code may leave out 'template' before a member whose argument is a value
template <class T> struct Convert {
  template <int N> __device__ static void to(T* out, const T* in) { out[N] = *in; }
  template <int N> __device__ void from(T* out) { out[N] = 0; }
};
template <class T, int N> __device__ void copy(T* out, const T* in) { Convert<T>::to<N>(out, in); }
template <class T, int N> __device__ void clear(T* out) { Convert<T>().from<N>(out); }
__global__ void run(float* p) { copy<float, 2>(p, p); clear<float, 1>(p); }
