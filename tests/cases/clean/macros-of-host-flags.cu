// about: the host compiler's flags define macros, and come before nvcc's own
// flags: -O3 -DWIDTH=1 -Xcompiler -march=haswell,-mavx512f,-ffast-math,-fPIC,-UWIDTH -noeh
#if !defined(__AVX2__) || !defined(__AVX512F__) || !defined(__OPTIMIZE__) || !defined(__FAST_MATH__)
#error a macro is missing
#endif
#if defined(__PIE__) || defined(__EXCEPTIONS)
#error a macro is too many
#endif
__global__ void fill(float* p) { *p = sqrtf(WIDTH); }
