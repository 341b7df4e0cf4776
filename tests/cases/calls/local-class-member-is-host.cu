// about: a class defined in a kernel does not take the kernel's side
// fixable
__global__ void fill(int* out) {
  struct Source { int next() { return 1; } };
  *out = Source().next(); // expect-error[host-call-in-device-code]
}
