// about: nvcc takes the overload whose worst conversion is the better one, a member operator, or one without a pack
struct Row {
  float cells[4];
  __host__ __device__ float& operator[](unsigned i) { return cells[i]; }
  __host__ __device__ operator float*() { return cells; }
};
__global__ void subscript(Row* row, long i) { (*row)[i] = 1; }

struct Length {
  __host__ __device__ Length(int) {}
  __host__ __device__ Length(Row, int) {}
  __host__ __device__ Length(float, double) {}
  __host__ __device__ operator float() const { return 1; }
  __host__ __device__ Length operator*(double) const { return *this; }
  __host__ __device__ int step(int) const { return 1; }
  __host__ __device__ int step(long) { return 2; }
  __host__ __device__ int operator()(int) const { return 1; }
  __host__ __device__ int operator()(long) { return 2; }
};
__global__ void product(Length* p, float* out) { *out = *p * 2.f; }
__global__ void member(Length* p, int* out) { *out = p->step(1); }
__global__ void object(Length* p, int* out) { *out = (*p)(1); }

template <class T>
__device__ auto twice(T value) { return value * 2.f; }
template <class T>
__device__ int applied(T& function) { return function(1); }
__global__ void deduced(Length* p, float* out) { *out = twice(*p); }
__global__ void instantiated(Length* p, int* out) { *out = applied(*p); }

__device__ int scale(int, double) { return 1; }
__device__ int scale(Length, int) { return 2; }
__global__ void call(int* out) { *out = scale(1, 1); }
template <class T>
__device__ auto scaled(T x) { return scale(x, 1); }
template <class T>
__global__ void nested(T* out) { *out = scaled(*out); }
template __global__ void nested(int*);
__global__ void generic(int* out) { *out = [](auto x) { return scale(x, 1); }(*out); }

struct Span {
  __device__ Span(int, double) {}
  __device__ Span(Length, int) {}
};
__global__ void construct() { Span span(1, 1); }

template <class T>
struct Vector {
  template <class U>
  __host__ __device__ Vector operator*(const U&) const { return *this; }
};
template <class T, class U>
__host__ __device__ Vector<T> operator*(const U&, const Vector<T>& v) { return v; }
void onHost(Vector<float>* p) { p[0] = p[1] * p[2]; }

template <class T, class... Rest>
int first(T, Rest...) { return 1; }
template <class T>
int first(T, int = 0) { return 2; }
int withoutPack() { return first(1); }
