// about: a variable template may live on the device
template <typename T> __device__ T scratch;

__global__ void store(int value) { scratch<int> = value; }
