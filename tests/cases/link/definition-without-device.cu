// about: the other unit defines the function for the host alone
// flags: -rdc=true
//--- twice.cu
int twice(int x) { return 2 * x; }
//--- main.cu
__device__ int twice(int x);
__global__ void apply(int* p) {
  *p = twice(*p); // expect-error[undefined-symbol]
}
int main() {}
