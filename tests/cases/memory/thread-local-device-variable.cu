// about: a device variable cannot be thread_local
thread_local __device__ int counter; // expect-error[memory-space]
