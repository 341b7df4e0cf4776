// about: the pragma also covers a function that has no annotation
__device__ int lane() { return threadIdx.x & 31; }

#pragma nv_exec_check_disable
int never_called() { return lane(); }
