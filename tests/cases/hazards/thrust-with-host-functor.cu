// about: Thrust does not check its functors, so this transform does nothing
// flags: --extended-lambda
#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/transform.h>
struct Twice { float operator()(float x) const { return 2 * x; } };

void run(thrust::device_vector<float>& values) {
  thrust::transform(values.begin(), values.end(), values.begin(), Twice()); // expect-hazard
  float table[4] = {};
  float* offsets = table;
  thrust::for_each(values.begin(), values.end(), [=] __device__(float& x) { x += offsets[1]; }); // expect-hazard
  *thrust::raw_pointer_cast(values.data()) = 0; // expect-hazard
}
