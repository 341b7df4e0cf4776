// about: what nvcc lets pass for one instantiation is still judged for the others
template <class T> __device__ int low(T x) { return (int)x; } // expect-error[cpp-error]
template <class T> __device__ void rows(T x) { const float** read = x; } // expect-error[cpp-error]
__global__ void run(float** p, float2 pair) {
  low(p);
  low(pair); // allow
  rows(p);
  rows(1); // allow
}
