// about: an explicit instantiation is compiled although nothing calls it
int lookup();

template <typename T>
__device__ T fetch() { return lookup(); } // expect-error[host-call-in-device-code]

template __device__ int fetch<int>();
