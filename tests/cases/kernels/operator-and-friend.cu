// about: a kernel is neither an operator nor defined in a friend declaration
struct Grid {
  friend __global__ void reset(Grid) {} // expect-error[kernel-declaration]
};

__global__ void operator+(Grid, Grid) {} // expect-error[kernel-declaration]
