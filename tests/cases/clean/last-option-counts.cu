// about: of a repeated -arch or --default-stream, the last one counts
// flags: -arch=sm_75 -arch=sm_80 --default-stream per-thread --default-stream legacy
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#error the stream is the legacy one
#endif
__global__ void sum(int* p) { *p = __reduce_add_sync(~0u, *p); }
