// about: a __shared__ local is static, so a lambda neither copies nor captures it
template <class T> __global__ void count(T* p) {
  __shared__ T bins[32], total;
  auto put = [=](int i) { bins[i] = p[i]; atomicAdd(&total, 1); };
  auto get = [p](int i) { p[i] = bins[i]; };
  struct Local { __device__ T first() { return bins[0]; } };
  put(threadIdx.x);
  __syncthreads();
  get(Local().first());
}
void run(int* p) { count<<<1, 32>>>(p); }
