// about: GCC's atomic and byte-swapping built-ins have no device code
__global__ void swap_bytes(unsigned* words) {
  words[0] = __builtin_bswap32(words[0]); // expect-error[unsupported-in-device-code]
  words[1] = __atomic_load_n(words + 2, __ATOMIC_RELAXED); // expect-error[unsupported-in-device-code]
}
