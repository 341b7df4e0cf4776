// about: inline PTX cannot use more operands than it has
__global__ void copy(unsigned* out) {
  asm("mov.u32 %0, %2;" : "=r"(*out) : "r"(1)); // expect-error[asm-operand]
}
