// about: device code folds constants that the host compiler wants captured
// flags: --extended-lambda
template <class F> __global__ void call(F f) { f(); }
struct Shape { static constexpr int rows = 2; };
void onDevice(float* p) {
  const float gain = 2;
  constexpr Shape shape{};
  call<<<1, 1>>>([p] __device__() { *p *= gain; });
  *p = [] { return shape.rows; }();
}
float onHost() {
  const float gain = 2;
  return [] { return gain; }(); // expect-error
}
__global__ void notConstant(float* p) {
  const float gain = *p;
  *p = [] { return gain; }(); // expect-error
}
