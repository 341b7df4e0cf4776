// about: Thrust calls this predicate through an unchecked template
// flags: --extended-lambda
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/count.h>
struct IsPositive { bool operator()(float x) const { return x > 0; } };

void run(thrust::device_vector<float>& values) {
  thrust::count_if(values.begin(), values.end(), IsPositive()); // expect-hazard[unchecked-host-call]
  float table[4] = {};
  float* offsets = table;
  thrust::count(thrust::device, table, table + 4, 0.f); // expect-hazard[host-memory-in-kernel]
  thrust::count(thrust::host, table, table + 4, 0.f); // quiet
  thrust::for_each(values.begin(), values.end(), [=] __device__(float& x) { x += offsets[1]; }); // expect-hazard[host-memory-in-kernel]
  *thrust::raw_pointer_cast(values.data()) = 0; // expect-hazard[device-memory-on-host]
}
