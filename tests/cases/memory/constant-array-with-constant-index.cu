// about: outside an initialiser, even a constant index needs the host's array
constexpr int sizes[2] = {4, 8};

__global__ void pick(int* out) {
  int first = sizes[0];
  out[0] = first;
  out[1] *= sizes[1]; // expect-error[host-variable-in-device-code]
}
