// about: CUDA 13 removes cudaThreadSynchronize
// fixable
void finish() { cudaThreadSynchronize(); } // expect-error[removed-api]
