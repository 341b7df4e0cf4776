// about: building an object emits its virtual functions, called or not
int lookup();

struct Shape {
  __device__ virtual int sides() { return lookup(); } // expect-error[host-call-in-device-code]
};

__global__ void create(Shape** slot) { *slot = new Shape; } // allow
