// about: an immediate operand is a constant, and there is no memory constraint
__device__ void wait_on(int barrier) {
  asm volatile("bar.sync %0;" ::"n"(barrier)); // expect-error[asm-operand]
  asm volatile("// %0" ::"m"(barrier)); // expect-error[asm-operand]
}
