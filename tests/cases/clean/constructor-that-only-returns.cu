// about: a bare return or block leaves a constructor empty
struct Cell {
  __device__ Cell() { {} return; }
  __device__ ~Cell() { return; }
  int value;
};
__device__ Cell cell;
