// about: nvcc at most warns of an alignment that is too weak or inconsistent, and of an attribute in a wrong place
// flags: -w
template <class T>
struct alignas(sizeof(T)) Pair { T key; double value; };
Pair<float> pair;
typedef int Wide alignas(16);
struct alignas(16) Later;
struct Later {};
[[nodiscard]] struct Status {};
__device__ int [[nodiscard]] answer() { return 1; }
__attribute__((visibility("hidden"))) void shown();
__attribute__((visibility("default"))) void shown();

template <class T>
__global__ void stage(T* p, int [[maybe_unused]] count) {
  alignas(T) extern __shared__ char bytes[];
  [[maybe_unused]] *p = bytes[0];
}
void run(int* i, double* d) {
  stage<<<1, 1, 8>>>(i, 0);
  stage<<<1, 1, 8>>>(d, 0);
}
