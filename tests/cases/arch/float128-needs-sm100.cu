// about: __float128 is on the device only from sm_100
__global__ void widen(float* data) {
  __float128 wide = *data; // expect-error[needs-newer-architecture]
  *data = wide; // allow
}
