// about: a constant member is an array's bound even when named through a reference or a pointer
struct Bins {
  enum { count = 16 };
  static constexpr int spare = 2;
  __host__ __device__ static constexpr int rows() { return 3; }
};

__global__ void fill(Bins* all, float* out) {
  const Bins& bins = *all;
  const int count = bins.count;
  float a[(int)bins.count * 2], b[all->spare + 1], c[bins.rows()][count];
  a[0] = b[0] = c[0][0] = 1;
  *out = a[threadIdx.x] + b[threadIdx.x] + c[0][threadIdx.x];
}
