// about: device code folds constants, so that they need no capture
// flags: --extended-lambda
template <class F> __global__ void call(F f) { f(); }
struct Shape { static constexpr int rows = 2; };
void onDevice(float* p) {
  const float gain = 2;
  constexpr Shape shape{};
  call<<<1, 1>>>([p] __device__() { *p *= gain; });
  *p = [] { return shape.rows; }();
}
__global__ void notConstant(float* p) {
  const float gain = *p;
  *p = [] { return gain; }(); // expect-error[cpp-error]
}
