// about: two units each define a kernel of the same name
//--- other.cu
__global__ void clear(int* p) { *p = 0; } // expect-error[duplicate-symbol]
//--- main.cu
__global__ void clear(int* p) { *p = 1; } // expect-error[duplicate-symbol]
int main() {}
