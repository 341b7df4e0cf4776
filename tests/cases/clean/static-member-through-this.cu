// about: a static member is a constant even when named through this or a reference
template <typename T>
struct Slot {
  static constexpr bool paired = sizeof(T) > 4;
  __device__ int width(const Slot& other) const {
    constexpr bool both = other.paired;
    if constexpr (this->paired) return T::second; else return both;
  }
};

__global__ void measure(int* out) { *out = Slot<int>().width({}); }
