// about: a member that does not exist is not missed until the function is instantiated
template <typename T>
struct Vector {
  T x;
  __device__ void flatten() { this->y = 0; }
};
