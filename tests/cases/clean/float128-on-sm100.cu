// about: sm_100 has __float128
// flags: -arch=sm_100
__global__ void widen(float* data) {
  __float128 wide = *data;
  *data = wide;
}
