// about: a field, or a member function called through a reference, is no constant
struct Bins {
  enum { count = 16 };
  int used;
  __device__ constexpr int size() const { return 3; }
};

__device__ float first(const Bins& bins) {
  float a[bins.count + bins.used]; // expect-error[unsupported-in-device-code]
  float b[bins.size()]; // expect-error[unsupported-in-device-code]
  return a[0] = b[0] = 1;
}
__global__ void fill(Bins* bins, float* out) { *out = first(*bins); }
