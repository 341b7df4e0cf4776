// about: only a kernel has launch bounds
__device__ void __launch_bounds__(32) helper() {} // expect-error[launch-bounds]
