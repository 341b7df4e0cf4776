// about: the built-in variables have no address
__global__ void leak(const uint3** out) {
  *out = &threadIdx; // expect-error[unsupported-in-device-code]
}
