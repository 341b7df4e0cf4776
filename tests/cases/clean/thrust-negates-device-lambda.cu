// about: libcu++ asserts on the host that nobody asks for a device lambda's result
// flags: --extended-lambda
#include <thrust/execution_policy.h>
#include <thrust/logical.h>
bool allPositive(int* p) { return thrust::all_of(thrust::device, p, p + 8, [] __device__(int x) { return x > 0; }); }
