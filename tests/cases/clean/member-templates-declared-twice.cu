// about: a member template keeps its default, and may be defined for one instantiation of its class alone
template <int Rows>
struct Tile {
  template <int Row, int Column = 0>
  struct Cell;
  template <int Row, int Column>
  struct Cell { static constexpr int index = Row * Rows + Column; };
  __device__ static int first() { return Cell<0>::index; }
  template <class T>
  __device__ static T load(T* p);
};
template <>
template <class T>
__device__ T Tile<1>::load(T* p) { return *p; }

__global__ void read(int* p) { *p = Tile<1>::load(p + Tile<1>::first()); }
