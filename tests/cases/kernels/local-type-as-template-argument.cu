// about: a type local to a host function cannot be a kernel's template argument
template <typename T>
__global__ void consume(T) {} // allow

void run() {
  struct Settings {};
  consume<<<1, 1>>>(Settings{}); // expect-error[kernel-template-argument]
}
