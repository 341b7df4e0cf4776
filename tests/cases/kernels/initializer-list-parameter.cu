// about: a kernel cannot take a std::initializer_list
#include <initializer_list>

__global__ void fill(std::initializer_list<int> values) {} // expect-error[kernel-parameter]
