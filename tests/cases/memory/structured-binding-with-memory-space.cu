// about: a structured binding cannot have a memory space
struct Size { int width, height; };
__device__ auto [width, height] = Size{4, 3}; // expect-error[memory-space]
