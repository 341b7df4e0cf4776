// about: being static, it cannot be captured
__global__ void clear() {
  __shared__ int tile[4];
  [&tile] { tile[0] = 0; }(); // expect-error[cpp-error]
}
