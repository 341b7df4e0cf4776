// about: a static data member cannot name a memory space
struct Counters {
  static __device__ int hits; // expect-error[memory-space]
};
