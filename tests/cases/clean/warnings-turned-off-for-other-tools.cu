// about: the host compiler and ptxas have their own switches
// flags: -Werror all-warnings -Xcompiler -Wno-deprecated-declarations -Xptxas -w
[[deprecated]] void old();
void run() { old(); }
__global__ void __launch_bounds__(1024, 2) clear() {}
