// about: GCC's vector types are not on the device, even in a template that only the host calls
typedef float Lanes __attribute__((vector_size(16)));
template <class T> __host__ __device__ T same(T value) { // allow
  T copy = value; // expect-error[unsupported-in-device-code]
  return copy; // allow
}
Lanes pass(Lanes lanes) { return same(lanes); }
