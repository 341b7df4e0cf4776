// about: without the keyword template, a call with no arguments does not parse for nvcc either
struct Pack {
  template <int N> __device__ int get() const { return N; }
};
template <class P> __global__ void pick(P pack, int* out) {
  *out = pack.get<1>(); // expect-error[cpp-error]
}
void run(int* out) { pick<<<1, 1>>>(Pack(), out); } // allow
